"""Case studies: which threads are worth showing?"""

import streamlit as st

from chtrumor_core.desk.cases.cases import find_case
from chtrumor_core.desk.queue.view import whole_number
from chtrumor_core.errors import InputError
from chtrumor_core.ui.cases.listing import case_list
from chtrumor_core.ui.cases.presenting import present
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import page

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
