use super::either;
use crate::story::{ActId, Condition, Facts, Literal, Task};

/// The acts that can help toward a goal, and the facts that they or the goal depend on. Whatever
/// else a plan holds can be dropped from it, so leaving the rest out loses no plan, and makes a
/// proof that there is none far shorter.
pub fn relevant(
    task: &Task,
    goal: &Condition,
    may_use: impl Fn(ActId) -> bool,
) -> (Vec<ActId>, Facts) {
    let mut makers = vec![Vec::new(); task.fact_count() * 2];
    for act in task.act_ids().filter(|act| may_use(*act)) {
        for change in &task.act(act).changes {
            for literal in &change.literals {
                makers[literal.index()].push((act, &change.when));
            }
        }
    }
    let (mut is_wanted, mut helps) = (vec![false; makers.len()], vec![false; task.acts.len()]);
    let (mut facts, mut open) = (Facts::none(task.fact_count()), Vec::new());
    goal.each_literal(&mut |literal| open.push(literal));
    while let Some(literal) = open.pop() {
        if std::mem::replace(&mut is_wanted[literal.index()], true) {
            continue;
        }
        facts.set(Literal::new(literal.fact(), true));
        for (act, _) in &makers[literal.index()] {
            // An act that needs a literal already does not help toward it.
            let precondition = &task.act(*act).precondition;
            if !precondition.conjuncts().contains(&Condition::Is(literal))
                && !std::mem::replace(&mut helps[*act as usize], true)
            {
                precondition.each_literal(&mut |need| open.push(need));
            }
        }
        // A conditional change may be sought, or may have to be avoided.
        for (_, when) in either(literal).iter().flat_map(|it| &makers[it.index()]) {
            when.each_literal(&mut |need| open.extend(either(need)));
        }
    }
    (task.act_ids().filter(|act| helps[*act as usize]).collect(), facts)
}
