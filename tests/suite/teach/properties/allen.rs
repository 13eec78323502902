use std::{collections::HashSet, ops::Range};

use playact::internal::learn::Allen;
use proptest::prelude::*;

/// Each relation by its endpoints, as Allen defines it.
fn by_definition(relation: Allen, a: &Range<i32>, b: &Range<i32>) -> bool {
    match relation {
        Allen::Before => a.end < b.start,
        Allen::Meets => a.end == b.start,
        Allen::Overlaps => a.start < b.start && b.start < a.end && a.end < b.end,
        Allen::Starts => a.start == b.start && a.end < b.end,
        Allen::During => b.start < a.start && a.end < b.end,
        Allen::Finishes => b.start < a.start && a.end == b.end,
        Allen::Equals => a == b,
        Allen::After => by_definition(Allen::Before, b, a),
        Allen::MetBy => by_definition(Allen::Meets, b, a),
        Allen::OverlappedBy => by_definition(Allen::Overlaps, b, a),
        Allen::StartedBy => by_definition(Allen::Starts, b, a),
        Allen::Contains => by_definition(Allen::During, b, a),
        Allen::FinishedBy => by_definition(Allen::Finishes, b, a),
    }
}

/// Short and close together, so that endpoints often coincide.
fn interval() -> impl Strategy<Value = Range<i32>> {
    (-4..4, 1..6).prop_map(|(start, length)| start..start + length)
}

proptest! {
    #![proptest_config(crate::seeded::config(2000))]

    #[test]
    fn exactly_one_relation_holds_and_it_is_the_one_returned(a in interval(), b in interval()) {
        let holding: Vec<Allen> = Allen::ALL.into_iter().filter(|it| by_definition(*it, &a, &b)).collect();
        prop_assert_eq!(holding, [Allen::between(&a, &b)]);
    }

    #[test]
    fn converses_agree(a in interval(), b in interval()) {
        prop_assert_eq!(Allen::between(&a, &b).converse(), Allen::between(&b, &a));
    }
}

#[test]
fn four_endpoints_are_enough_for_all_thirteen() {
    let intervals = || (0..4).flat_map(|start| (start + 1..4).map(move |end| start..end));
    let seen: HashSet<Allen> =
        intervals().flat_map(|a| intervals().map(move |b| Allen::between(&a, &b))).collect();
    assert_eq!(seen.len(), 13);
}
