"""Which tool answers which question."""

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, exercise

TOOLS = Choice(
    ["partial dependence", "ICE curves", "Shapley values", "surrogate tree", "double lift chart"],
    synonyms={
        **dict.fromkeys(["PD", "PDP", "partial dependence plot", "partial dependence curve"], "partial dependence"),
        **dict.fromkeys(["ICE", "ICE curve", "ICE plot", "individual conditional expectation"], "ICE curves"),
        **dict.fromkeys(["Shapley", "Shapley value", "SHAP", "SHAP values"], "Shapley values"),
        "surrogate": "surrogate tree",
        **dict.fromkeys(["double lift", "double lift table"], "double lift chart"),
    },
)


@exercise("Choose the tool", minutes=3)
def which_tool(ask: Ask) -> None:
    ask.question(
        "An insurer prices with a boosted model. Choose the best tool for each question.",
        "1. A customer asks: which of my details put my price 140 dollars above the mean, and by how much each "
        "(`which_tool_1`)?\n"
        "2. An underwriter asks: do more miles raise the price for every driver, or only for some (`which_tool_2`)?\n"
        "3. A manager asks: where these prices differ from last year's model, which is nearer to the claims "
        "(`which_tool_3`)?",
    )

    step = "Ask whether the question is about one row or many, and whether it needs the actual claims."
    first = ask.answer("which_tool_1", TOOLS, "Shapley values", step)
    first.mistake("mean_curve", "partial dependence", "You chose a mean over all customers. This is about one price.")
    first.mistake("one_feature", "ICE curves", "You chose a tool that moves one feature. Share the gap among them all.")
    second = ask.answer("which_tool_2", TOOLS, "ICE curves", step)
    second.mistake("mean_curve", "partial dependence", "You chose a mean, which hides differences between drivers.")
    third = ask.answer("which_tool_3", TOOLS, "double lift chart", step)
    third.mistake("no_claims", "surrogate tree", "You chose a tool that never sees the claims. This one needs them.")

    ask.hints("Only one of the five tools uses the actual claims.", "One tool shares out a gap. Two tools draw curves.")
    ask.solution(
        "1. **Shapley values** share the gap between one prediction and the mean among the features.\n"
        "2. **ICE curves** show the effect of miles for each driver separately.\n"
        "3. A **double lift chart** sorts by the ratio of two prices, and compares both with the claims."
    )
