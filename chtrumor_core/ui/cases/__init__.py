"""Case studies: saving one from the Thread page, listing them, and presenting one."""

from chtrumor_core.ui.cases.saving import save_case_button

__all__ = ["save_case_button"]
