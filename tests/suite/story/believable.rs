//! Checks the reasons for a story's steps from the PDDL text alone. It uses nothing of Playact.
//!
//! It follows Ware and Young. A step is explained for an agent if a plan starts with it, and a chain
//! of causal links leads from it to a goal that the agent intends. Everyone else's steps in that
//! plan must be explained too. If the step undoes another goal of the agent, the chain may pass
//! through another character's step only if it gave that character a goal.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

const MAX_NESTING: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Word(String),
    List(Vec<Term>),
}

type State = BTreeSet<Term>;
type Literal = (Term, bool);

pub fn parse(text: &str) -> Term {
    let code = text.lines().map(|line| line.split(';').next().unwrap().to_lowercase() + " ");
    let spaced = code.collect::<String>().replace('(', " ( ").replace(')', " ) ");
    let mut stack = vec![vec![]];
    for word in spaced.split_whitespace() {
        let term = match word {
            "(" => {
                stack.push(vec![]);
                continue;
            }
            ")" => Term::List(stack.pop().unwrap()),
            word => Term::Word(word.into()),
        };
        stack.last_mut().unwrap().push(term);
    }
    Term::List(stack.pop().unwrap())
}

impl Term {
    pub fn items(&self) -> &[Term] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn head(&self) -> &str {
        if let [Self::Word(word), ..] = self.items() { word } else { "" }
    }

    pub fn rest(&self) -> &[Term] {
        self.items().get(1..).unwrap_or_default()
    }

    fn is(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if own == word)
    }

    fn field(&self, key: &str) -> Term {
        let pair = self.items().windows(2).find(|pair| pair[0].is(key));
        pair.map_or(Self::List(vec![]), |pair| pair[1].clone())
    }

    fn with(&self, values: &BTreeMap<Term, Term>) -> Term {
        match self {
            Self::Word(_) => values.get(self).unwrap_or(self).clone(),
            Self::List(items) => Self::List(items.iter().map(|it| it.with(values)).collect()),
        }
    }
}

/// The names of `a b - t c`, each with its type.
fn typed(list: &[Term]) -> Vec<(Term, Term)> {
    let (mut pairs, mut names, mut words) = (vec![], vec![], list.iter());
    while let Some(word) = words.next() {
        if word.is("-") {
            let kind = words.next().unwrap();
            pairs.extend(names.drain(..).map(|name| (name, kind.clone())));
        } else {
            names.push(word.clone());
        }
    }
    pairs.extend(names.into_iter().map(|name| (name, Term::Word("object".into()))));
    pairs
}

struct Step {
    precondition: Term,
    effect: Term,
    agents: Vec<Term>,
}

/// A state in a character's plan.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Chain {
    state: State,
    /// The literals that follow from the first step.
    reached: BTreeSet<Literal>,
    /// Those that the first step made false. Bringing one back is no progress.
    undone: BTreeSet<Literal>,
    /// Whether the first step undid a goal of its own agent.
    is_sacrifice: bool,
}

fn changes<'a>(before: &'a State, after: &'a State) -> impl Iterator<Item = Literal> + 'a {
    before.symmetric_difference(after).map(|fact| (fact.clone(), after.contains(fact)))
}

pub struct Checker {
    sections: Vec<Term>,
    parents: Vec<(Term, Term)>,
    objects: Vec<(Term, Term)>,
    pub players: Vec<Term>,
    /// The steps of which a character's plan is made, where none is given.
    pub pool: BTreeSet<Term>,
    /// Each with the depth at which it was asked, since a no may be for want of depth.
    answers: BTreeMap<(State, Term, Term), (bool, usize)>,
}

impl Checker {
    pub fn new(domain: &str, problem: &str) -> Self {
        let sections: Vec<Term> =
            [domain, problem].iter().flat_map(|it| parse(it).items()[0].rest().to_vec()).collect();
        let declared = |heads: &[&str]| {
            let lists = sections.iter().filter(|it| heads.contains(&it.head()));
            lists.flat_map(|it| typed(it.rest())).collect()
        };
        let (parents, objects) = (declared(&[":types"]), declared(&[":constants", ":objects"]));
        let (players, pool, answers) = Default::default();
        Self { sections, parents, objects, players, pool, answers }
    }

    fn sections(&self, head: &'static str) -> impl Iterator<Item = &Term> {
        self.sections.iter().filter(move |it| it.head() == head)
    }

    fn is_a(&self, kind: &Term, wanted: &Term) -> bool {
        kind == wanted
            || wanted.is("object")
            || self.parents.iter().any(|(child, parent)| child == kind && self.is_a(parent, wanted))
    }

    /// The body, once for each choice of objects for the variables.
    fn cases(&self, variables: &Term, body: &Term) -> Vec<Term> {
        typed(variables.items()).into_iter().fold(vec![body.clone()], |bodies, (name, wanted)| {
            let objects = self.objects.iter().filter(|(_, kind)| self.is_a(kind, &wanted));
            let values: Vec<_> =
                objects.map(|(it, _)| [(name.clone(), it.clone())].into()).collect();
            bodies.iter().flat_map(|body| values.iter().map(|it| body.with(it))).collect()
        })
    }

    /// Whether a condition comes out as `wanted`, and if so the literals that make it.
    fn support(&self, test: &Term, wanted: bool, state: &State) -> Option<Vec<Literal>> {
        let (parts, is_all) = match (test.head(), test.rest()) {
            ("not", [inner]) => return self.support(inner, !wanted, state),
            ("=", [one, other]) => return ((one == other) == wanted).then(Vec::new),
            ("imply", [given, then]) => {
                let denied = Term::List(vec![Term::Word("not".into()), given.clone()]);
                (vec![denied, then.clone()], false)
            }
            ("" | "and" | "or", parts) => (parts.to_vec(), test.head() != "or"),
            ("forall" | "exists", [names, body]) => {
                (self.cases(names, body), test.head() == "forall")
            }
            _ => return (state.contains(test) == wanted).then(|| vec![(test.clone(), wanted)]),
        };
        let mut each = parts.iter().map(|part| self.support(part, wanted, state));
        match is_all == wanted {
            true => each.collect::<Option<Vec<_>>>().map(|lists| lists.concat()),
            false => each.find_map(|support| support),
        }
    }

    fn holds(&self, test: &Term, state: &State) -> bool {
        self.support(test, true, state).is_some()
    }

    /// Adds the literals of an effect to `made`, and what its conditions used to `used`.
    fn fire(&self, effect: &Term, state: &State, made: &mut Vec<Literal>, used: &mut Vec<Literal>) {
        let parts = match (effect.head(), effect.rest()) {
            ("" | "and", parts) => parts.to_vec(),
            ("forall", [names, body]) => self.cases(names, body),
            ("when", [test, then]) => {
                let Some(support) = self.support(test, true, state) else { return };
                used.extend(support);
                vec![then.clone()]
            }
            ("not", [fact]) => return made.push((fact.clone(), false)),
            _ => return made.push((effect.clone(), true)),
        };
        for part in parts {
            self.fire(&part, state, made, used);
        }
    }

    fn changed(&self, state: &State, mut made: Vec<Literal>) -> State {
        let mut next = state.clone();
        made.sort_by_key(|(_, holds)| *holds);
        for (fact, holds) in made {
            let _ = if holds { next.insert(fact) } else { next.remove(&fact) };
        }
        let mut implied = vec![];
        for axiom in self.sections(":axiom") {
            let when =
                [Term::Word("when".into()), axiom.field(":context"), axiom.field(":implies")];
            for case in self.cases(&axiom.field(":vars"), &Term::List(when.into())) {
                self.fire(&case, &next, &mut implied, &mut vec![]);
            }
        }
        let is_settled = implied.iter().all(|(fact, holds)| next.contains(fact) == *holds);
        if is_settled { next } else { self.changed(&next, implied) }
    }

    fn step(&self, call: &Term) -> Step {
        let action = self.sections(":action").find(|it| it.rest()[0].is(call.head())).unwrap();
        let names = typed(action.field(":parameters").items()).into_iter().map(|(name, _)| name);
        let action = action.with(&names.zip(call.rest().iter().cloned()).collect());
        let agents = action.field(":agents").items().to_vec();
        Step {
            precondition: action.field(":precondition"),
            effect: action.field(":effect"),
            agents,
        }
    }

    /// The next state, and the literals that the step used.
    fn apply(&self, step: &Step, state: &State) -> Option<(State, Vec<Literal>)> {
        let (mut used, mut made) = (self.support(&step.precondition, true, state)?, vec![]);
        self.fire(&step.effect, state, &mut made, &mut used);
        Some((self.changed(state, made), used))
    }

    fn goals(&self, agent: &Term, state: &State) -> Vec<Term> {
        let own = state.iter().filter(|it| it.head() == "intends" && it.rest()[0] == *agent);
        own.map(|it| it.rest()[1].clone()).filter(|goal| !self.holds(goal, state)).collect()
    }

    /// The chain that a step starts, if the step is possible.
    fn begin(&self, state: &State, call: &Term, agent: &Term) -> Option<Chain> {
        let (next, _) = self.apply(&self.step(call), state)?;
        let reached = changes(state, &next).collect();
        let undone = changes(&next, state).collect();
        let is_sacrifice = self.goals(agent, &next).iter().any(|goal| self.holds(goal, state));
        Some(Chain { state: next, reached, undone, is_sacrifice })
    }

    /// Takes a step of `agent`'s plan. `None` if it is impossible, or someone else has no reason.
    fn advance(&mut self, chain: &Chain, call: &Term, agent: &Term, depth: usize) -> Option<Chain> {
        let step = self.step(call);
        let (next, used) = self.apply(&step, &chain.state)?;
        let others: Vec<_> =
            step.agents.iter().filter(|it| *it != agent && !self.players.contains(it)).collect();
        if !others.iter().all(|it| self.search(&chain.state, call, it, depth + 1)) {
            return None;
        }
        let is_prompted = chain.reached.iter().any(|(fact, holds)| {
            *holds && fact.head() == "intends" && others.contains(&&fact.rest()[0])
        });
        let may_link = !chain.is_sacrifice || step.agents.contains(agent) || others.is_empty();
        let is_linked = is_prompted || may_link && used.iter().any(|it| chain.reached.contains(it));
        let mut reached = chain.reached.clone();
        reached.retain(|(fact, holds)| next.contains(fact) == *holds);
        reached.extend(
            changes(&chain.state, &next).filter(|it| is_linked && !chain.undone.contains(it)),
        );
        (!reached.is_empty()).then(|| Chain { state: next, reached, ..chain.clone() })
    }

    fn reaches(&self, chain: &Chain, goal: &Term) -> bool {
        self.support(goal, true, &chain.state)
            .is_some_and(|parts| parts.iter().any(|it| chain.reached.contains(it)))
    }

    /// Whether some plan made of the pool's steps explains a step.
    fn search(&mut self, state: &State, call: &Term, agent: &Term, depth: usize) -> bool {
        let (question, goals) =
            ((state.clone(), call.clone(), agent.clone()), self.goals(agent, state));
        if let Some((known, _)) = self.answers.get(&question).filter(|it| it.0 || it.1 <= depth) {
            return *known;
        } else if goals.is_empty() || depth > MAX_NESTING {
            return false;
        }
        let first = self.begin(state, call, agent);
        let (mut open, mut seen) = (VecDeque::from_iter(first), BTreeSet::new());
        let mut is_found = false;
        while let Some(chain) = open.pop_front() {
            is_found = goals.iter().any(|goal| self.reaches(&chain, goal));
            if is_found {
                break;
            }
            for next in self.pool.clone() {
                let after = self.advance(&chain, &next, agent, depth);
                open.extend(after.filter(|it| seen.insert(it.clone())));
            }
        }
        self.answers.insert(question, (is_found, depth));
        is_found
    }

    /// Whether a chain could lead from a step to one of the agent's goals in any plan at all. It
    /// errs toward yes.
    pub fn is_conceivable(&self, before: &[Term], call: &Term, agent: &str) -> bool {
        let (state, agent) = (self.run(before), Term::Word(agent.into()));
        let Chain { mut reached, undone, is_sacrifice, .. } =
            self.begin(&state, call, &agent).unwrap();
        let mut steps = vec![];
        for action in self.sections(":action") {
            let names = typed(action.field(":parameters").items()).into_iter().map(|(it, _)| it);
            let call = Term::List([action.rest()[0].clone()].into_iter().chain(names).collect());
            steps.extend(
                self.cases(&action.field(":parameters"), &call).iter().map(|it| self.step(it)),
            );
        }
        let mut count = 0;
        while std::mem::replace(&mut count, reached.len()) < count {
            for step in &steps {
                let is_prompted = reached.iter().any(|(fact, _)| {
                    fact.head() == "intends"
                        && fact.rest()[0] != agent
                        && step.agents.contains(&fact.rest()[0])
                });
                let may_link =
                    !is_sacrifice || step.agents.is_empty() || step.agents.contains(&agent);
                let (mut used, mut made) = (vec![], vec![]);
                self.mention(&step.precondition, true, &mut used, &mut vec![]);
                // It would have to take its own step back first.
                let is_blocked = is_sacrifice && used.iter().any(|it| undone.contains(it));
                self.mention(&step.effect, true, &mut made, &mut used);
                let is_linked =
                    may_link && !is_blocked && used.iter().any(|it| reached.contains(it));
                if is_prompted || is_linked {
                    reached.extend(made.into_iter().filter(|it| !undone.contains(it)));
                }
            }
        }
        let (goals, mut wanted) = (self.goals(&agent, &state), vec![]);
        for goal in &goals {
            self.mention(goal, true, &mut wanted, &mut vec![]);
        }
        wanted.iter().any(|it| reached.contains(it))
    }

    /// Adds every literal of a condition or an effect to `all`, whatever joins them. Those that a
    /// `when` tests go to `tested` instead.
    fn mention(&self, term: &Term, holds: bool, all: &mut Vec<Literal>, tested: &mut Vec<Literal>) {
        let parts = match (term.head(), term.rest()) {
            ("not", [inner]) => return self.mention(inner, !holds, all, tested),
            ("when", [test, then]) => {
                self.mention(test, true, tested, &mut vec![]);
                vec![then.clone()]
            }
            ("forall" | "exists", [names, body]) => self.cases(names, body),
            ("" | "and" | "or", parts) => parts.to_vec(),
            _ => return all.push((term.clone(), holds)),
        };
        for part in &parts {
            self.mention(part, holds, all, tested);
        }
    }

    fn run(&self, calls: &[Term]) -> State {
        let start = self.sections(":init").flat_map(Term::rest).cloned().collect();
        calls.iter().fold(self.changed(&start, vec![]), |state, call| {
            self.apply(&self.step(call), &state)
                .unwrap_or_else(|| panic!("{call:?} is impossible"))
                .0
        })
    }

    /// Whether, after the steps `before`, this very plan explains its first step by this goal.
    pub fn confirms(&mut self, before: &[Term], agent: &str, goal: &Term, plan: &[Term]) -> bool {
        let (state, agent) = (self.run(before), Term::Word(agent.into()));
        let is_intended = self.goals(&agent, &state).contains(goal);
        let end = self.begin(&state, &plan[0], &agent).and_then(|first| {
            plan[1..].iter().try_fold(first, |chain, call| self.advance(&chain, call, &agent, 0))
        });
        is_intended && end.is_some_and(|end| self.reaches(&end, goal))
    }

    /// The agents who are not players, each with the index of its step. The steps must reach the
    /// ending.
    pub fn agents(&self, calls: &[Term]) -> Vec<(usize, String)> {
        assert!(self.holds(&self.sections(":goal").next().unwrap().rest()[0], &self.run(calls)));
        let mut all = vec![];
        for (index, call) in calls.iter().enumerate() {
            for agent in self.step(call).agents.into_iter().filter(|it| !self.players.contains(it))
            {
                let Term::Word(agent) = agent else { panic!("{call:?}") };
                all.push((index, agent));
            }
        }
        all
    }

    /// Those of [`Self::agents`] for whom the pool has no reason.
    pub fn unexplained(&mut self, calls: &[Term]) -> Vec<(usize, String)> {
        let mut agents = self.agents(calls);
        agents.retain(|(index, agent)| {
            !self.search(&self.run(&calls[..*index]), &calls[*index], &Term::Word(agent.clone()), 0)
        });
        agents
    }
}
