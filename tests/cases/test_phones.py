import pytest

from chtrumor_core.writers.phones import without_phones


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Room 101 0800 123 456", "Room 101 [phone]"),
        ("Since 2021 0612 345 678 is hers", "Since 2021 [phone] is hers"),
        ("call 0800 123 456/0800 654 321", "call [phone]/[phone]"),
        ("07700 900123/07700 900124", "[phone]/[phone]"),
        ("07700 900123 24 hours", "[phone] 24 hours"),
        ("Ruf 030 123 45 67 an", "Ruf [phone] an"),
    ],
)
def test_a_phone_number_is_told_from_the_numbers_beside_it(text, masked):
    assert without_phones(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "They call 2020-2021 a hoax",
        "close contact in 2020-2021",
        "The text says 1234567 died",
        "Mobile 1500-2500 users",
        "COVID-19 1000-2000 deaths",
        "from 75000-82500 people",
        "01/2020-03/2021 and 03.2020-05.2021",
        "05-06-21 2000 dead",
        "In 2021 250-300 people",
        "+5.2 (2019-2020)",
    ],
)
def test_ranges_and_dates_are_no_phone_numbers(text):
    assert without_phones(text) == text
