//! The nine movies of the ScriptEase demonstration, each played at the guard post with the built-in
//! patterns.

use std::sync::Arc;

use playact::{
    Action, Beat, Happening, Value,
    internal::{
        library::Library,
        sandbox::{
            casting::{self, CastPerformance, patterns},
            stage::{self, Destination, Event, EventKind, Scene, Stage},
        },
    },
};

use super::fixture::story;

struct Movie {
    stage: Stage,
    performance: CastPerformance,
    happenings: Vec<Happening>,
    events: Vec<Event>,
}

impl Movie {
    /// Only these have their parts, and the intruder is the test's to move.
    fn with(actors: &[&str]) -> Self {
        Self::of(&scene_with(actors), Library::empty(stage::game()), 0)
    }

    fn of(scene: &Scene, library: Library, seed: u64) -> Self {
        let performance = CastPerformance::new(scene, Arc::new(library), seed);
        Self {
            stage: Stage::new(scene).unwrap(),
            performance,
            happenings: Vec::new(),
            events: Vec::new(),
        }
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.performance.play(&mut self.stage);
            self.happenings.extend_from_slice(self.performance.happenings());
            self.stage.step();
            self.events.extend_from_slice(self.stage.events());
        }
        self
    }

    /// Plays until this comes in an actor's story.
    #[track_caller]
    fn until(&mut self, actor: &str, beat: &str) -> &mut Self {
        let from = self.happenings.len();
        let came = (0..3000).any(|_| {
            let before = self.happenings.len();
            self.run(1).happenings.len() > before
                && story(&self.happenings[from..], actor).contains(beat)
        });
        assert!(came, "no \"{beat}\" in: {}", story(&self.happenings[from..], actor));
        self
    }

    /// Forgets all that went before.
    fn cut(&mut self) -> &mut Self {
        (self.happenings, self.events) = Default::default();
        self
    }

    fn story(&self, actor: &str) -> String {
        story(&self.happenings, actor)
    }

    fn lines(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter(|event| event.kind == EventKind::Spoke)
            .filter_map(|event| event.text.as_deref())
            .collect()
    }

    fn intruder(&mut self, action: &str, args: &[(&str, &str)]) -> &mut Self {
        let action = args.iter().fold(Action::new("intruder", action), |action, (name, value)| {
            action.with(*name, *value)
        });
        self.stage.act(&action).unwrap();
        self
    }

    fn place_intruder(&mut self, cell: [i32; 2]) -> &mut Self {
        self.stage.put("intruder", Destination::At(cell)).unwrap();
        self
    }

    /// The intruder steps up to Shara, on her side away from the chest, and speaks.
    fn address_shara(&mut self, text: &str) -> &mut Self {
        let [x, y] = self.stage.entity("shara").unwrap().position.unwrap().cell();
        let beside = (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| [x + dx, y + dy]));
        let in_yard = beside.filter(|[x, y]| (2..=13).contains(x) && (1..=9).contains(y));
        let cell = in_yard.max_by_key(|[x, y]| (x - 5).pow(2) + (y - 5).pow(2)).unwrap();
        self.place_intruder(cell).intruder("Speak", &[("to", "shara"), ("text", text)])
    }

    /// Norman has come over, and Shara has begun to listen.
    fn chatting() -> Self {
        let mut movie = Self::with(&["shara", "norman"]);
        movie.until("shara", "start Converse-Listen with norman").run(30).cut();
        movie
    }
}

fn scene_with(actors: &[&str]) -> Scene {
    let mut scene = patterns::guard_post().unwrap();
    scene.cast.parts.retain(|part| actors.contains(&part.actor.as_str()));
    scene.piece_mut("intruder").unwrap().script.clear();
    scene
}

#[track_caller]
fn assert_in_order(story: &str, beats: &[&str]) {
    beats.iter().fold(story, |rest, beat| {
        rest.split_once(beat).unwrap_or_else(|| panic!("no \"{beat}\" in: {story}")).1
    });
}

const SMALL_TALK: [&str; 4] =
    ["Bitter wind, Shara.", "So it is.", "Snow before the week is out.", "And me without a cloak."];

#[test]
fn movie_1_motives_choose_among_independent_behaviors() {
    for (motive, behavior) in [("duty", "Patrol"), ("tiredness", "Rest"), ("threat", "Check")] {
        let mut scene = scene_with(&["shara"]);
        let level = |name| (name, Value::from(if name == motive { 100 } else { 0 }));
        scene.cast.parts[0].motives =
            ["duty", "tiredness", "threat"].map(level).into_iter().collect();
        let mut movie = Movie::of(&scene, Library::empty(stage::game()), 0);
        assert!(
            movie
                .until("shara", "done")
                .story("shara")
                .starts_with(&format!("role Guard, start {behavior}, done"))
        );
        let motives = movie.performance.troupe().snapshot(&"shara".into()).unwrap().motives;
        assert!(
            motives.iter().any(|gauge| gauge.name == motive && gauge.level <= 60.0),
            "{motives:?}"
        );
        let story = movie.run(1000).story("shara");
        assert!(
            ["done Patrol", "done Rest", "done Check"].iter().all(|beat| story.contains(beat)),
            "{story}"
        );
    }
}

#[test]
fn movie_2_a_conversation_interrupts_an_independent_behavior_which_resumes() {
    let mut movie = Movie::with(&["shara", "norman"]);
    let story = movie.until("shara", "done Converse-Listen").story("shara");
    let (before, after) = story
        .rsplit_once(", start Converse-Listen with norman, done Converse-Listen with norman, ")
        .unwrap();
    assert!(
        after.starts_with(&format!("resume {}", before.rsplit_once("interrupt ").unwrap().1)),
        "{story}"
    );
    assert!(movie.lines().ends_with(&SMALL_TALK), "{:?}", movie.lines());
    let [norman, well] =
        ["norman", "well"].map(|id| movie.run(60).stage.entity(id).unwrap().position.unwrap());
    assert!((norman.x - well.x).hypot(norman.y - well.y) < 3.0, "Norman goes back to his place");
}

#[test]
fn movie_3_a_latent_collaboration_interrupts_a_conversation() {
    let mut movie = Movie::chatting();
    movie
        .address_shara("waht are you gaurding")
        .until("shara", "resume")
        .until("shara", "done Converse-Listen");
    let beats = [
        "interrupt Converse-Listen",
        "start Converse-Talk with norman",
        "done Converse-Talk",
        "resume Converse-Listen",
    ];
    assert_in_order(&movie.story("shara"), &beats);
    assert_in_order(
        &movie.lines().join("|"),
        &["Not a word about the ruby, Norman.", "The chest has no lock.", SMALL_TALK[3]],
    );
}

#[test]
fn movie_4_a_warning_interrupts_a_conversation() {
    let mut movie = Movie::chatting();
    movie.place_intruder([4, 6]).until("shara", "done Converse-Listen");
    assert_in_order(
        &movie.story("shara"),
        &["interrupt Converse-Listen", "start Warn", "done Warn", "resume Converse-Listen"],
    );
    assert_in_order(&movie.story("norman"), &["interrupt Converse-Talk", "resume Converse-Talk"]);
    assert_in_order(
        &movie.lines().join("|"),
        &["Stand back from there!", SMALL_TALK[2], SMALL_TALK[3]],
    );
}

#[test]
fn movie_5_an_attack_interrupts_a_conversation_when_the_theft_is_seen() {
    let mut movie = Movie::chatting();
    movie.place_intruder([4, 5]).intruder("Take", &[("item", "ruby")]).until("shara", "role Flee");
    assert_in_order(
        &movie.story("shara"),
        &["interrupt Converse-Listen", "start Attack", "done Attack", "role Flee"],
    );
    assert_eq!(movie.stage.entity("intruder").unwrap().attributes.get("health"), Some(&8.into()));
    assert!(movie.story("norman").contains("abandoned Converse-Talk with shara"));
}

#[test]
fn movie_6_the_player_interrupts_an_ambient_collaboration() {
    let mut movie = Movie::chatting();
    movie.address_shara("Fine hat.").until("shara", "done Converse-Listen");
    assert_in_order(
        &movie.story("shara"),
        &["interrupt Converse-Listen", "start Answer", "done Answer", "resume Converse-Listen"],
    );
    assert_in_order(&movie.lines().join("|"), &["Move along, please.", SMALL_TALK[3]]);
}

#[test]
fn movie_7_the_player_interrupts_a_latent_collaboration() {
    let mut movie = Movie::with(&["shara", "norman"]);
    movie
        .run(1)
        .address_shara("Any news?")
        .until("shara", "start Converse-Talk with norman")
        .run(40)
        .cut();
    movie.address_shara("Fine hat.").until("shara", "done Converse-Talk");
    assert_in_order(
        &movie.story("shara"),
        &["interrupt Converse-Talk", "start Answer", "done Answer", "resume Converse-Talk"],
    );
    assert_in_order(&movie.lines().join("|"), &["Move along, please.", "The chest has no lock."]);
}

#[test]
fn movie_8_a_guard_who_arrives_and_finds_the_item_gone_flees() {
    let mut movie = Movie::with(&["granan"]);
    movie.run(10).stage.put("ruby", Destination::Offstage).unwrap();
    movie.until("granan", "done Run");
    // He cannot know until he has looked inside.
    assert_in_order(
        &movie.story("granan"),
        &["role Relief", "role Guard", "start Check", "role Flee", "start Run"],
    );
    assert_eq!(movie.stage.entity("granan").unwrap().attributes.get("room"), Some(&"woods".into()));
}

#[test]
fn movie_9_at_the_end_of_her_shift_a_guard_travels_to_the_tavern() {
    let mut movie = Movie::with(&["shara", "mabel", "osric"]);
    let travel = movie
        .until("shara", "role Travel")
        .happenings
        .iter()
        .rfind(|it| it.event == Beat::Role)
        .unwrap();
    assert_eq!(travel.time, 2000.0);
    let story = movie.cut().run(1200).story("shara");
    assert_in_order(&story, &["done Journey", "role Tavern patron", "done Order with mabel"]);
    assert!(
        story.contains("with osric") && movie.lines().contains(&"There you are, Shara."),
        "{story}"
    );
}

#[test]
fn a_guard_who_was_called_from_her_rest_sits_down_again() {
    let mut movie = Movie::with(&["shara"]);
    movie
        .until("shara", "start Rest")
        .run(50)
        .cut()
        .place_intruder([6, 6])
        .until("shara", "done Rest");
    assert_eq!(movie.events.iter().filter(|event| event.kind == EventKind::Sat).count(), 1);
}

fn assert_plays_the_demonstration(library: Library, seed: u64) {
    let mut movie = Movie::of(&patterns::guard_post().unwrap(), library, seed);
    let story = movie.run(5000).story("shara");
    for behavior in ["Patrol", "Rest", "Check", "Converse-Talk", "Converse-Listen", "Warn"] {
        assert_in_order(
            &story,
            &[&format!("done {behavior}"), "role Travel", "role Tavern patron", "done Order"],
        );
    }
    assert_in_order(
        &movie.story("granan"),
        &["role Guard", "start Attack", "role Flee", "done Run"],
    );
}

#[test]
fn the_guard_post_plays_the_whole_demonstration_whatever_the_seed() {
    let (scene, none) = (patterns::guard_post().unwrap(), Library::empty(stage::game()));
    assert_eq!(
        (casting::faults(&scene, &none), patterns::catalogue().patterns.len()),
        (Vec::new(), 5)
    );
    for seed in 0..5 {
        assert_plays_the_demonstration(none.clone(), seed);
    }
}

#[test]
fn the_patterns_work_on_behaviors_that_are_demonstrated_and_learned_afresh() {
    let learned = patterns::learn_library().unwrap();
    assert!(
        patterns::library()
            .behaviors
            .iter()
            .all(|built_in| learned.behaviors_for(&built_in.goal).count() > 0)
    );
    assert!(
        patterns::library().game == learned.game,
        "the stage has changed; run playact cast learn-patterns"
    );
    assert_plays_the_demonstration(learned, 0);
}
