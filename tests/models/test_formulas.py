import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.errors import InputError
from oldnew.models.formula import Formula, completed
from oldnew.models.formula_syntax import parse_formula
from oldnew.models.model import Model
from tests.experiments import CONDITION, DELAY, DEPTH, GROUP, KINDS, rated, task_for, task_of, trials

NAMES = ["a", "b2", "set size", "größe", "_x", "True", "1", "x.y", "a + b", "(0 | participant)", "~"]
TABLE = rated(trials(6, 2, within=DEPTH | {"condition": ["a"]}, shared=DELAY, between=GROUP))
PREDICTORS = {"factors": DEPTH | DELAY | GROUP, "slopes": ["age", "size", "lag"]}


def as_sets(formula):
    varying = formula.varying and set(map(frozenset, formula.varying))
    return formula.parameter, set(map(frozenset, formula.terms)), varying, formula.items


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("1", "1"),
        ("a:b", "a * b"),
        ("a / b", "a * b"),
        ("(a + b) * c", "a * c + b * c"),
        ("a * b - a:b", "a + b"),
        ("(a + b + c) ** 2", "a * b + a * c + b * c"),
        ("(a + b) ** 999999999", "a * b"),
        (" * ".join("abc" * 60), "a * b * c"),
        ("(a | participant)", "a + (a | participant)"),
        ("a + (0 | participant)", "a + (0 | participant)"),
        ("(1 | participant) + (0 + a:b | participant)", "a * b + (a:b | participant)"),
        ("a + category + (a | study) + (1 | item)", "a + (1 | item)"),
    ],
)
def test_a_formula_means_what_it_does_in_r(text, printed):
    assert str(parse_formula(f"memory ~ {text}")) == f"memory ~ {printed}"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data(), st.sampled_from(NAMES), st.lists(st.sets(st.sampled_from(NAMES), max_size=3), max_size=4))
def test_a_printed_formula_parses_back_to_itself(data, parameter, largest):
    terms = completed(largest, NAMES)
    varying = data.draw(st.none() | st.sets(st.sampled_from(terms)).map(sorted).map(tuple))
    formula = Formula(parameter, terms, varying, items=data.draw(st.booleans()))
    assert as_sets(parse_formula(str(formula))) == as_sets(formula)


@pytest.mark.parametrize("kind", ["the paper's", "slopes that interact", "items", "odd labels", "a tree"])
def test_a_models_printed_formulas_give_the_same_model(kind):
    (table, options), model = KINDS[kind], task_of(kind).model
    printed = [line.strip().split(", in ")[0] for line in repr(model).splitlines() if ", in " in line]
    assert task_for(table, **options | {"formulas": printed}).model == model


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "Cannot read") for text in ("", "memory", "~ a", "memory ~", "a + b ~ c", "memory ~ a ~ b")),
        *(
            (f"memory ~ {text}", "Cannot read")
            for text in ("a b", "a, b", "a) + b", "2", "True", "a[b]", "`a")
        ),
        ("memory ~ " + "(" * 2000 + "a" + ")" * 2000, "Cannot read"),
        ("memory ~ (a || participant)", "Cannot read"),
        ("memory ~ a * (1 | participant)", "Cannot read"),
        ("memory ~ log(a)", "computes"),
        ("memory ~ {exit(1)}", "computes"),
        ("memory ~ 0 + a", "no intercept"),
        ("memory ~ a - 1", "no intercept"),
        ("memory ~ a * b - a", "cannot leave out a"),
        ("memory ~ (1 | school)", "can let only"),
        ("memory ~ (a | item)", "can let only"),
        ("memory ~ " + "*".join("abcdefghijklmnopqrstuvwxyz"), "too large"),
        ("memory ~ " + ":".join("abcdefghijklmnopqrstuvwxyz"), "too large"),
        ("memory ~ a" + " " * 5000, "at most"),
        (5, "is a text"),
    ],
    ids=lambda text: str(text)[:30],
)
def test_what_is_no_formula_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*"ab01+-*:/|()~`'[]{},.=² ", "**", "participant"]), max_size=12).map("".join)
)
def test_any_text_is_read_whole_or_refused(text):
    try:
        formula = parse_formula(f"memory ~ {text}")
    except InputError:
        return
    assert as_sets(parse_formula(str(formula))) == as_sets(formula)
    assert "-" in text or ("a" in text.replace("participant", "")) <= ("a" in "".join(sum(formula.terms, ())))


def test_by_default_factors_are_crossed_and_slopes_added_wherever_they_apply():
    formulas = task_for(TABLE, **PREDICTORS, items=False).model.formulas
    assert list(map(str, formulas)) == [
        "memory ~ depth * delay * group + age + size + lag + (depth * delay + size + lag | participant)",
        "bias ~ depth * group + age + size + (depth + size | participant)",
        "old_sd ~ 1 + (1 | participant)",
        "gaps ~ 1 + (1 | participant)",
    ]


@pytest.mark.parametrize(
    ("formulas", "cause"),
    [
        (["recollection ~ 1"], "Choose from: memory, bias, old_sd, gaps"),
        (["bias ~ 1", "bias ~ depth"], "two formulas for bias"),
        (["memory ~ dpeth"], "'dpeth' is no factor or slope. The data have: condition, depth"),
        (["memory ~ condition"], "only one level"),
        (["bias ~ delay"], "new items have no delay"),
        (["bias ~ lag"], "new items have no lag"),
        (["memory ~ size:lag"], "multiplies two slopes"),
        (["memory ~ (group | participant)"], "'group' cannot vary by participant"),
        (["gaps ~ (1 | item)"], "items do not act on gaps"),
        ([f"{name} ~ (0 | participant)" for name in ("memory", "bias", "old_sd", "gaps")], "Nothing varies"),
    ],
)
def test_a_formula_that_does_not_suit_the_data_is_refused(formulas, cause):
    with pytest.raises(InputError, match=cause):
        task_for(TABLE, **PREDICTORS, formulas=formulas)


def test_items_are_on_where_they_are_nested_in_a_factor_and_never_by_default_in_the_papers_preset():
    nested = rated(trials(6, 2, within=CONDITION))
    swapped = nested["condition"].map({"a": "b", "b": "a"})
    crossed = nested.assign(condition=nested["condition"].mask(nested["participant"] < "p003", swapped))

    def parts(table, **options):
        return task_for(table, factors=CONDITION, **options).structure.item_parts

    assert parts(nested) == parts(crossed, items=True) == ["memory", "bias"]
    assert parts(nested, preset="paper", items=True) == ["memory", "bias"]
    one, other = "memory ~ condition + (1 | item)", "bias ~ condition"
    assert parts(crossed, formula=one) == parts(nested, formula=one, preset="paper") == ["memory"]
    assert parts(nested, formula=one) == parts(nested, formula=other) == ["memory", "bias"]
    assert parts(nested, formulas=[one, other]) == ["memory"]
    assert parts(crossed) == parts(nested, items=False) == parts(nested, preset="paper") == []
    with pytest.raises(InputError, match="need a column `item`"):
        parts(nested.drop(columns="item"), items=True)
    with pytest.raises(InputError, match="turned off"):
        parts(nested, items=False, formula="memory ~ (1 | item)")


def test_a_printed_model_has_its_formulas_its_priors_and_the_direction_of_its_bias():
    printed = repr(Model.preset(likelihood="sdt", formulas=["bias ~ 1"], priors={"effect": "Normal(0, 9)"}))
    assert 'bias ~ 1, in z units (higher: fewer "old" answers)' in printed
    assert "effect ~ Normal(0, 9)" in printed
