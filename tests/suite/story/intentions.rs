//! Plans in which characters have reasons.

use std::{fs, path::Path, sync::atomic::AtomicBool};

use playact::internal::{
    server::story::take_turn,
    story::{
        ActId, Budget, ChoiceKind, Halt, Mediator, Plan, Plot, ReaderModel, Ruling, Sources, Story,
    },
    wording::StoryWording,
};
use serde_json::json;

use super::{
    believable::{Checker, Term, parse},
    fixture::{NEVER, budget, defined, mediator, shipped, shipped_sources, sources, story},
};

fn terms(story: &Story, acts: &[ActId]) -> Vec<Term> {
    parse(&story.task.act_texts(acts).concat()).items().to_vec()
}

/// Has the independent checker confirm the reason for each step that follows `history`.
#[track_caller]
pub fn confirm(sources: &Sources, story: &Story, players: &[u32], history: &[ActId], plot: &Plot) {
    let (task, mut checker) = (&story.task, Checker::new(&sources.texts[0], &sources.texts[1]));
    let name = |object: &u32| &task.pddl.objects[*object as usize].name;
    checker.players = players.iter().map(|it| Term::Word(name(it).clone())).collect();
    let whole = terms(story, &[history, &plot.steps].concat());
    let expected = plot.known.iter().flat_map(|reason| terms(story, &reason.plan));
    checker.pool = expected.chain(whole[history.len()..].to_vec()).collect();
    for (index, agent) in checker.agents(&whole).into_iter().filter(|it| it.0 >= history.len()) {
        let mut reasons = plot.reasons[index - history.len()].iter();
        let reason = reasons.find(|it| *name(&it.intention(task).agent) == agent).unwrap();
        let goal = parse(&task.goal_text(reason.intention(task))).items()[0].clone();
        let is_sound =
            checker.confirms(&whole[..index], &agent, &goal, &terms(story, &reason.plan));
        assert!(is_sound, "{agent}: {:?}", task.act_texts(&reason.plan));
    }
}

/// The plan on one line, once the checker has confirmed it, or why there is none.
#[track_caller]
fn plan(sources: Sources) -> String {
    let story = story(sources.clone(), json!({}));
    match story.events(&mut budget()).unwrap() {
        Ok(plot) => {
            confirm(&sources, &story, &[], &[], &plot);
            story.task.act_texts(&plot.steps).join(" ")
        }
        Err(why) => why.to_string(),
    }
}

/// The domain, the problem and the solution, if the published stories are beside the repository.
fn published(name: &str) -> Option<[String; 3]> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/stories/intentions");
    let read = |part| fs::read_to_string(folder.join(format!("{name}/{part}.pddl"))).unwrap();
    folder.exists().then(|| ["domain", "problem", "solution"].map(read))
}

/// The steps of a published solution that are only intended, and those that happen.
fn solution_steps(solution: &str) -> (Vec<Term>, Vec<Term>) {
    let listed = parse(solution).items()[0].items().last().unwrap().rest().to_vec();
    listed.into_iter().partition(|it| it.head() == "non-executed")
}

#[test]
fn the_published_stories_get_believable_plans_and_their_solutions_are_believable() {
    for name in ["ark", "fantasy", "western", "aladdin"] {
        let Some([domain, problem, solution]) = published(name) else { return };
        assert!(plan(sources(&domain, &problem, "")).starts_with('('), "{name}");

        let (undone, done) = solution_steps(&solution);
        let mut checker = Checker::new(&domain, &problem);
        checker.pool = undone.iter().map(|it| it.rest()[0].clone()).chain(done.clone()).collect();
        assert_eq!(checker.unexplained(&done), [], "{name}");
    }
}

#[test]
fn the_checker_rejects_plans_that_ignore_intentions() {
    for (name, absurd) in [
        ("ark", "(kill nazis gun nazis usa)"),
        ("western", "(tieup hank hank ranch)"),
        ("aladdin", "(go hero castle mountain)"),
    ] {
        let Some([domain, problem, solution]) = published(name) else { return };
        let checker = Checker::new(&domain, &problem);
        let rejected = |steps: &[Term]| {
            let mut agents = checker.agents(steps).into_iter();
            let found =
                agents.find(|(at, who)| !checker.is_conceivable(&steps[..*at], &steps[*at], who));
            found.map(|(at, _)| steps[at].clone())
        };
        let story = story(sources(&domain, &problem, ""), json!({}));
        let plots = story.task.plots(None, |_| true, 1, &mut budget()).unwrap().unwrap();
        assert_eq!(rejected(&terms(&story, &plots[0].steps)).as_slice(), parse(absurd).items());
        assert_eq!(rejected(&solution_steps(&solution).1), None, "{name}");
    }
}

const TOWN: &str = "(:types person place thing)
    (:predicates (at ?p ?l) (has ?p ?t) (lies ?t ?l) (road ?a ?b) (shop ?l) (open ?l) (strong ?p)
      (serves ?p ?q) (fed ?p) (sweet ?t))
    (:action go :parameters (?p - person ?a ?b - place) :agents (?p)
      :precondition (and (at ?p ?a) (road ?a ?b)) :effect (and (not (at ?p ?a)) (at ?p ?b)))
    (:action buy :parameters (?p - person ?t - thing ?l - place) :agents (?p)
      :precondition (and (at ?p ?l) (open ?l) (lies ?t ?l)) :effect (and (has ?p ?t) (not (lies ?t ?l))))
    (:action give :parameters (?p ?q - person ?t - thing ?l - place) :agents (?p ?q)
      :precondition (and (at ?p ?l) (at ?q ?l) (has ?p ?t) (not (= ?p ?q)))
      :effect (and (has ?q ?t) (not (has ?p ?t))))
    (:action rob :parameters (?p ?q - person ?t - thing ?l - place) :agents (?p)
      :precondition (and (strong ?p) (at ?p ?l) (at ?q ?l) (has ?q ?t) (not (= ?p ?q)))
      :effect (and (has ?p ?t) (not (has ?q ?t))))
    (:action send :parameters (?p ?q - person ?goal - expression) :agents (?p)
      :precondition (serves ?q ?p) :effect (and (intends ?q ?goal) (delegated ?p ?goal ?q)))
    (:action unlock :parameters (?l - place) :precondition (shop ?l) :effect (open ?l))
    (:action smell :parameters (?p - person ?t - thing) :precondition (and (strong ?p) (sweet ?t))
      :effect (intends ?p (has ?p ?t)))
    (:action dine :parameters (?p - person ?t - thing) :precondition (strong ?p)
      :effect (and (fed ?p) (not (intends ?p (has ?p ?t)))))";

/// Ann and Gran are at home, and Wolf is on the lane, which leads to the bakery and to a pond.
fn town(start: &str, goal: &str) -> Sources {
    let problem = format!(
        "(:objects ann gran wolf - person home lane bakery pond - place cake - thing)
        (:init (at ann home) (at gran home) (at wolf lane) (lies cake bakery) (shop bakery) (strong wolf)
          (road home lane) (road lane home) (road lane bakery) (road bakery lane) (road lane pond)
          (road pond lane) {start})
        (:goal {goal})"
    );
    defined(TOWN, &problem)
}

const ERRAND: &str = "(open bakery) (intends ann (has gran cake)) (intends gran (has gran cake))";

#[test]
fn a_plan_that_is_thwarted_explains_the_steps_that_were_taken_for_it() {
    let sources = town(
        &format!("{ERRAND} (sweet cake)"),
        "(and (has wolf cake) (at wolf lane) (at ann lane))",
    );
    let story = story(
        sources.clone(),
        json!({"names": {"ann": "Ann", "gran": "Gran", "cake": "the cake"}}),
    );
    let avoids_shopping = |act: ActId| !story.task.act_text(act).starts_with("(go wolf");
    let plots = story.task.plots(story.players.motives(), avoids_shopping, 1, &mut budget());
    let plot = plots.unwrap().unwrap().remove(0);
    confirm(&sources, &story, &[], &[], &plot);
    let plan = Plan::new(&story.task, &story.task.start, &story.task.goal(), plot);
    let [(step, _, undone)] = &plan.thwarted()[..] else { panic!("{plan:?}") };
    assert_eq!(story.task.act_text(plan.steps[*step]), "(go ann bakery lane)");
    assert_eq!(story.task.act_texts(undone), ["(go ann lane home)", "(give ann gran cake home)"]);
    let mut sentences = StoryWording::sentences(&story, &plan, |_| true);
    sentences.retain(|it| it.starts_with("So that") || it.starts_with("To"));
    let expected = [
        "So that Gran has the cake, Ann: go (home, lane).",
        "To get the cake, wolf: rob (Ann, the cake, lane).",
    ];
    assert_eq!(sentences, expected);
}

#[test]
fn a_character_can_count_on_a_happening() {
    let steps = plan(town("(intends ann (has ann cake))", "(at ann bakery)"));
    assert_eq!(steps, "(go ann home lane) (go ann lane bakery)");
}

#[test]
fn a_walk_there_and_back_is_no_reason() {
    let sources = town("(open bakery) (intends ann (has ann cake))", "(at ann pond)");
    let mut checker = Checker::new(&sources.texts[0], &sources.texts[1]);
    assert_eq!(plan(sources), "no believable plan: ann has no reason for (go ann lane pond)");
    let steps = parse(
        "(go ann home lane) (go ann lane pond) (go ann pond lane) (go ann lane bakery)
        (buy ann cake bakery)",
    );
    let (steps, goal) = (steps.items(), &parse("(has ann cake)").items()[0].clone());
    let confirmed = [1, 2].map(|at| checker.confirms(&steps[..at], "ann", goal, &steps[at..]));
    assert_eq!(confirmed, [false, true]);
}

#[test]
fn every_agent_of_a_step_needs_a_reason() {
    let willing = "(has ann cake) (intends ann (has gran cake))";
    let without_shop = |start: &str| {
        let mut sources = town(start, "(has gran cake)");
        sources.texts[1] = sources.texts[1].replace("(lies cake bakery)", "").into();
        plan(sources)
    };
    assert_eq!(
        without_shop(willing),
        "no believable plan: gran has no reason for (give ann gran cake home)"
    );
    assert_eq!(
        without_shop(&format!("{willing} (intends gran (has gran cake))")),
        "(give ann gran cake home)"
    );
}

#[test]
fn a_goal_is_delegated_only_by_one_who_needs_it_met() {
    let start = "(open bakery) (serves ann gran) (intends gran (has gran cake))";
    let steps = plan(town(start, "(has ann cake)"));
    assert!(
        steps.starts_with("(send gran ann (has ") && steps.ends_with("(buy ann cake bakery)"),
        "{steps}"
    );
    assert!(
        plan(town("(open bakery) (serves ann gran)", "(has ann cake)"))
            .starts_with("no believable")
    );
}

#[test]
fn an_intention_that_has_ended_explains_nothing() {
    let story =
        story(town("(open bakery) (intends wolf (has wolf cake))", "(has wolf cake)"), json!({}));
    let mut mediator = mediator(&story);
    assert_eq!(mediator.course().steps().len(), 2);
    assert!(mediator.observe(story.task.read_act("(dine wolf cake)").unwrap().unwrap()));
    mediator.settle(&NEVER).unwrap();
    assert!(
        mediator.course().trouble().unwrap().starts_with("no believable plan: wolf has no reason")
    );
}

#[test]
fn a_character_counts_on_another_only_if_no_other_story_is_believable() {
    let keep = |goal: &str| {
        let domain = "(:constants baron spy warden) (:predicates (known) (jailed))
            (:action kidnap :effect (jailed) :agents (spy))
            (:action inform :effect (known) :agents (spy))
            (:action arrest :precondition (known) :effect (jailed) :agents (warden))";
        let problem =
            format!("(:init (intends spy (jailed)) (intends warden (jailed))) (:goal {goal})");
        let story = story(defined(domain, &problem), json!({}));
        let plot = story.events(&mut budget()).unwrap().unwrap();
        story.task.act_texts(&plot.reasons[0][0].plan).join(" ")
    };
    assert_eq!([keep("(jailed)"), keep("(known)")], ["(kidnap)", "(inform) (arrest)"]);
}

#[test]
fn nobody_harms_themselves_for_another_to_make_use_of() {
    let plan_with = |wish: &str| {
        let domain = "(:constants al bo) (:predicates (hurt) (home))
            (:action fall :effect (hurt) :agents (al))
            (:action carry :precondition (hurt) :effect (home) :agents (bo))";
        let problem =
            format!("(:init (intends al (home)) (intends bo (home)) {wish}) (:goal (home))");
        let story = story(defined(domain, &problem), json!({}));
        story.events(&mut budget()).unwrap().map(|it| it.steps.len()).map_err(|why| why.to_string())
    };
    assert_eq!(plan_with(""), Ok(2));
    let refusal = "no believable plan: al has no reason for (fall)";
    assert_eq!(plan_with("(intends al (not (hurt)))"), Err(refusal.into()));
}

#[test]
fn the_shipped_stories_are_believable() {
    for name in ["princess", "island", "spy", "mystery"] {
        let story = shipped(name);
        let plot = story.events(&mut budget()).unwrap().unwrap();
        assert!(
            plot.reasons.iter().any(|it| !it.is_empty()) && story.unexplained(&plot).is_empty()
        );
        confirm(&shipped_sources(name), &story, story.players.objects(), &[], &plot);
    }
}

#[test]
fn an_action_that_takes_away_a_reason_is_ruled_on() {
    // The plan needs only Ann's first step, so no causal link protects the cake.
    let sources = town(ERRAND, "(at ann lane)");
    let mut domain = sources.texts[0].replace("(:action dine", "(:action gobble :parameters (?p - person ?t - thing) :precondition (lies ?t bakery) :effect (not (lies ?t bakery))) (:action sniff :parameters (?p - person ?t - thing) :effect (and)) (:action dine");
    domain = domain.replace(
        "(:action send",
        "(:action wait :parameters (?p - person) :effect (fed ?p)) (:action send",
    );
    let sources = super::fixture::sources(&domain, &sources.texts[1], "");
    let story = story(sources, json!({"player": "wolf", "failure_modes": {"gobble": ["sniff"]}}));
    let mut mediator = mediator(&story);
    let choice =
        |mediator: &Mediator, line| mediator.choices()[mediator.find(line).unwrap().unwrap()].kind;
    assert_eq!(choice(&mediator, "(wait wolf)"), ChoiceKind::Consistent);
    assert_eq!(choice(&mediator, "(gobble wolf cake)"), ChoiceKind::Threatening);
    assert_eq!(take_turn(&mut mediator, "(gobble wolf cake)").outcome.ruling, Ruling::Intervene);
    assert_eq!(story.task.act_texts(&mediator.cues()), ["(go ann home lane)"]);
}

#[test]
fn a_player_cannot_make_another_take_part_without_a_reason() {
    let ruling = |wish: &str, failure_modes| {
        let mut sources = town(&format!("(has ann cake) {wish}"), "(at ann pond)");
        let offer =
            "(:action offer :parameters (?p ?q - person ?t - thing ?l - place) :effect (and))";
        sources.texts[0] =
            sources.texts[0].replace("(:action dine", &format!("{offer} (:action dine")).into();
        let story = story(sources, json!({"player": "ann", "failure_modes": failure_modes}));
        let mut mediator = mediator(&story);
        let ruling = take_turn(&mut mediator, "(give ann gran cake home)").outcome.ruling;
        (ruling, story.task.act_texts(mediator.history()).concat())
    };
    let (wish, gift) = ("(intends gran (has gran cake))", "(give ann gran cake home)");
    assert_eq!(ruling(wish, json!({})), (Ruling::Allow, gift.into()));
    assert_eq!(ruling("", json!({})), (Ruling::Impossible, String::new()));
    assert_eq!(
        ruling("", json!({"give": ["offer"]})),
        (Ruling::Intervene, "(offer ann gran cake home)".into())
    );
}

#[test]
fn an_action_belongs_to_its_agent_and_not_to_whoever_comes_first() {
    let domain = "(:predicates (cop ?p) (jailed ?p))
        (:action arrest :parameters (?thief ?cop) :agents (?cop)
          :precondition (cop ?cop) :effect (jailed ?thief))";
    let problem =
        "(:objects rob tom) (:init (cop tom) (intends tom (jailed rob))) (:goal (jailed rob))";
    let story = story(defined(domain, problem), json!({"player": "rob"}));
    let mediator = mediator(&story);
    assert!(mediator.choices().is_empty());
    let [cue] = mediator.cues()[..] else { panic!("{:?}", mediator.cues()) };
    assert_eq!(story.sentence(cue), "Tom: arrest (rob).");
}

#[test]
fn the_character_who_is_blamed_is_the_one_in_the_way() {
    // The shortest plan first has Al fly for no reason, but giving him one would not help.
    let domain = "(:constants al bo) (:predicates (up) (down) (asked) (done))
        (:action fly :agents (al) :effect (up))
        (:action drop :agents (bo) :precondition (up) :effect (done))
        (:action dig :agents (al) :effect (down))
        (:action ask :agents (al) :precondition (down) :effect (asked))
        (:action sign :agents (bo) :precondition (asked) :effect (done))";
    let problem = "(:init (intends al (asked))) (:goal (done))";
    assert_eq!(plan(defined(domain, problem)), "no believable plan: bo has no reason for (sign)");
}

#[test]
fn many_idle_options_do_not_hide_a_plan_that_looks_long() {
    let domain = "(:types toy stair) (:constants ann)
        (:predicates (tea) (cake) (has ?t) (on ?s) (next ?s ?t) (top ?s))
        (:action fancy :parameters (?t - toy) :effect (intends ann (has ?t)))
        (:action grab :parameters (?t - toy) :agents (ann) :effect (has ?t))
        (:action brew :agents (ann) :precondition (not (cake)) :effect (tea))
        (:action bake :agents (ann) :precondition (not (tea)) :effect (cake))
        (:action climb :parameters (?s ?t - stair) :agents (ann)
          :precondition (and (on ?s) (next ?s ?t)) :effect (and (on ?t) (not (on ?s))))
        (:action fetch :parameters (?s - stair) :agents (ann)
          :precondition (and (on ?s) (top ?s)) :effect (cake))";
    let toys: String = (0..30).map(|toy| format!("t{toy} ")).collect();
    let stairs: String = (0..6).map(|at| format!("(next s{at} s{})", at + 1)).collect();
    let problem = format!(
        "(:objects {toys} - toy s0 s1 s2 s3 s4 s5 s6 - stair)
        (:init (on s0) (top s6) {stairs} (intends ann (and (tea) (cake)))) (:goal (and (tea) (cake)))"
    );
    let story = story(defined(domain, &problem), json!({}));
    let plot = story.events(&mut Budget::new(500_000, &NEVER)).unwrap().unwrap();
    assert_eq!(plot.steps.len(), 8);
}

#[test]
fn a_domain_may_list_the_goals_that_are_handed_on_and_have_its_own_type_for_them() {
    let orders = |sections: &str| {
        let domain = format!(
            "(:types errand) (:constants king page) (:predicates (fed) (warm)) {sections}
            (:action cook :agents (page) :effect (fed))
            (:action heat :agents (page) :effect (warm))
            (:action order :parameters (?goal - errand) :agents (king) :effect (intends page ?goal))"
        );
        let problem = "(:init (intends king (fed))) (:goal (fed))";
        let task = &story(defined(&domain, problem), json!({})).task;
        task.act_texts(&Vec::from_iter(task.act_ids()))[2..].join(" ")
    };
    assert_eq!(orders(""), "(order (fed)) (order (warm))");
    assert_eq!(orders("(:intendable fed warm) (:delegatable fed)"), "(order (fed))");
}

#[test]
fn the_reader_counts_only_believable_plans() {
    let count = |start: &str| {
        let story = story(town(start, "(not (lies cake bakery))"), json!({}));
        ReaderModel::new(&story, 3).count(&story.task.start, &mut budget()).unwrap().plans
    };
    assert_eq!(count("(open bakery) (intends ann (at ann pond))"), 0);
    assert_eq!(count("(open bakery) (intends ann (has ann cake))"), 1);
    assert_eq!(
        count("(open bakery) (intends ann (has ann cake)) (intends wolf (has wolf cake))"),
        2
    );
}

#[test]
fn the_searches_keep_their_budget_and_can_be_cancelled() {
    let (story, stop) = (story(town(ERRAND, "(has gran cake)"), json!({})), AtomicBool::new(true));
    assert_eq!(story.plots(3, &mut Budget::new(u64::MAX, &stop)), Err(Halt::Cancelled));
    let answers = (0..22).map(|power| story.plots(1, &mut Budget::new(1 << power, &NEVER)));
    let answers: Vec<_> = answers.map(|it| it.map(|found| found.unwrap()[0].steps.len())).collect();
    assert_eq!(answers[0], Err(Halt::GaveUp));
    assert!(answers[21].is_ok() && !answers.contains(&Err(Halt::Cancelled)), "{answers:?}");
}

#[test]
fn several_stories_differ_and_each_is_sound() {
    let sources = shipped_sources("spy");
    let spy = shipped("spy");
    for motives in [spy.players.motives(), None] {
        let plots = spy.task.plots(motives, |_| true, 4, &mut budget()).unwrap().unwrap();
        assert_eq!(plots.len(), 4);
        assert_eq!(
            plots[0],
            spy.task.plots(motives, |_| true, 1, &mut budget()).unwrap().unwrap()[0]
        );
        for (index, plot) in plots.iter().enumerate() {
            assert!(spy.task.goal().holds(&spy.task.run(&spy.task.start, &plot.steps).unwrap()));
            assert!(
                plots[..index]
                    .iter()
                    .all(|other| other.steps.iter().any(|it| !plot.steps.contains(it)))
            );
            if motives.is_some() {
                confirm(&sources, &spy, &[], &[], plot);
            }
        }
    }
    assert_eq!(shipped("island").plots(4, &mut budget()).unwrap().unwrap().len(), 1);
}

#[test]
fn costs_choose_among_believable_plans() {
    let domain = "(:constants ann) (:predicates (near) (there)) (:functions (total-cost))
        (:action fly :agents (ann) :effect (and (there) (increase (total-cost) 100)))
        (:action walk :agents (ann) :effect (and (near) (increase (total-cost) 1)))
        (:action wade :agents (ann) :precondition (near) :effect (and (there) (increase (total-cost) 1)))";
    let problem = "(:init (intends ann (there))) (:goal (there)) (:metric minimize (total-cost))";
    assert_eq!(plan(defined(domain, problem)), "(walk) (wade)");
}
