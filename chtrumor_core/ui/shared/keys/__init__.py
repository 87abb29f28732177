"""One key per decision, without losing any or putting it on the wrong item.

Streamlit's own shortcuts act on whatever the server thinks is current, which lags behind fast typing. Here
the browser keeps the cursor, names the items in each command, and resends it until it is acknowledged.

A page gives each item's element a `data-item` attribute, and may put inside it a `.mark` element for its
state, a `.pick` checkbox, and buttons with a `data-key`. Call `receive`, then `key_bar`, in one fragment.
"""

from chtrumor_core.ui.shared.keys.bar import TURN, Item, Key, key_bar
from chtrumor_core.ui.shared.keys.outbox import Command, receipts_for, receive

__all__ = ["TURN", "Command", "Item", "Key", "key_bar", "receipts_for", "receive"]
