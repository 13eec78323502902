use playact::internal::game::{Call, Context, Expr};
use proptest::{collection::vec, prelude::*, sample::select};

use super::values::{WORDS, call, expression};
use crate::teach::fixture::Rules;

/// The language's own words and signs in any order, which get further into the parser than random letters do.
fn jumble() -> impl Strategy<Value = String> {
    let signs =
        ["(", ")", "[", "]", ",", ".", ":", "-", "+", "==", "<", "\"", "`", "\\", "=", "1e999"];
    prop_oneof![
        vec(select([WORDS, &signs, &signs].concat()), 0..8).prop_map(|words| words.join(" ")),
        vec(any::<char>(), 0..12).prop_map(String::from_iter),
    ]
}

proptest! {
    #![proptest_config(crate::seeded::config(2000))]

    #[test]
    fn an_expression_reads_back_as_itself(expr in expression()) {
        prop_assert_eq!(expr.to_string().parse::<Expr>(), Ok(expr));
    }

    #[test]
    fn a_goal_reads_back_as_itself(goal in call()) {
        prop_assert_eq!(goal.to_string().parse::<Call>(), Ok(goal));
    }

    #[test]
    fn any_text_is_an_expression_or_is_refused_with_a_place(text in jumble()) {
        match text.parse::<Expr>() {
            Ok(expr) => prop_assert_eq!(expr.to_string().parse::<Expr>(), Ok(expr)),
            Err(error) => prop_assert!(error.cause().contains(" at character ")),
        }
    }

    #[test]
    fn any_text_is_a_goal_or_is_refused(arguments in jumble()) {
        match format!("Go({arguments})").parse::<Call>() {
            Ok(goal) => prop_assert_eq!(goal.to_string().parse::<Call>(), Ok(goal)),
            Err(error) => prop_assert!(error.cause().starts_with("cannot read the goal")),
        }
    }

    #[test]
    fn any_expression_either_holds_or_does_not(expr in expression()) {
        let rules = Rules::new();
        let state = rules.world("7 parcel @1,2 to=ann; ann courier @0,0").state().with_size(4, 4);
        let context = Context { actor: state.find("ann"), ..Context::new(&rules.game, &state) };
        let opposite = expr.clone().negated();
        prop_assert_ne!(context.holds(&expr), context.holds(&opposite));
    }
}

#[test]
fn endless_nesting_is_refused_before_it_exhausts_the_stack() {
    for opening in ["(", "not ", "-", "[", "abs(", "any(a where ", "nearest a to ", "1 + ", "a."] {
        for times in [300, 100_000] {
            let error = opening.repeat(times).parse::<Expr>().unwrap_err();
            assert!(error.cause().contains(" at character "), "{opening}: {error}");
        }
    }
}
