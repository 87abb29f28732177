"""Case studies: which threads are worth showing?"""

import streamlit as st

from chtrumor_core.desk.cases import find_case
from chtrumor_core.errors import InputError
from chtrumor_core.ui.cases.listing import case_list
from chtrumor_core.ui.cases.presenting import present
from chtrumor_core.ui.frame import page
from chtrumor_core.ui.location import whole_number
from chtrumor_core.ui.markup import show_message

with page("Case studies") as store:
    case = None
    if "case" in st.query_params:
        try:
            case = find_case(store, whole_number(st.query_params["case"]))
        except InputError:
            show_message("warning", "This link leads to no case study. It may have been deleted.")
    if case:
        present(store, case)
    else:
        case_list(store)
