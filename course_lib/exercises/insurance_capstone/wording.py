"""Words that several of this lesson's questions end with."""

DIGITS = "Give a fraction or four significant digits."
