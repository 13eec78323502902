use serde_json::{Value as Json, json};

use super::fixture::heist;
use crate::program;

/// A folder with `heist.drama.json`, to run the real binary in.
struct Folder(program::Folder);

impl Folder {
    fn new(drama: &Json) -> Self {
        let folder = program::Folder::new();
        folder.write("heist.drama.json", drama);
        Self(folder)
    }

    /// The standard output, or both outputs if the input was refused.
    fn feed(&self, arguments: &str, input: &str) -> Result<String, String> {
        let done = self.0.feed(arguments, input);
        if done.code == 0 { Ok(done.output) } else { Err(done.printed_with(2)) }
    }

    fn drama(&self, arguments: &str) -> Result<String, String> {
        self.feed(&format!("drama {arguments}"), "")
    }
}

fn lines(text: &str) -> Vec<Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn simulate_prints_a_line_for_each_story_whatever_the_threads() {
    let folder = Folder::new(&heist());
    let run = |rest: &str| {
        folder.drama(&format!("simulate dungeon-small --stories 30 --budget 1500 {rest}")).unwrap()
    };
    let stories = run("--policy search --seed 4 --threads 1");
    assert_eq!(stories, run("--policy search --seed 4 --threads 3"));
    assert_ne!(stories, run("--policy search --seed 5"));
    assert_eq!(lines(&stories).len(), 30);
    for story in lines(&stories) {
        assert_eq!(story["points"].as_array().unwrap().last().unwrap(), "slay_wyrm");
        assert!(
            story["moves"][0].is_string()
                && (0.0..=1.0).contains(&story["quality"].as_f64().unwrap())
        );
    }
    assert!(
        lines(&run("--policy none --player wanderer"))
            .iter()
            .all(|story| story["moves"] == json!([]))
    );
}

#[test]
fn a_compiled_policy_runs_and_beats_no_manager() {
    let folder = Folder::new(&heist());
    folder
        .drama("compile heist.drama.json --stories 300 --budget 3000 -o heist.policy.json")
        .unwrap();
    let mean = |policy| {
        let stories = folder
            .drama(&format!("simulate heist.drama.json --stories 1000 --policy {policy}"))
            .unwrap();
        lines(&stories).iter().map(|story| story["quality"].as_f64().unwrap()).sum::<f64>() / 1000.0
    };
    assert!(mean("heist.policy.json") > mean("none") + 0.01);
    assert!(
        folder.drama("show heist.drama.json heist.policy.json").unwrap().contains("As triggers")
    );
    let error = folder.drama("simulate dungeon-small --policy heist.policy.json").unwrap_err();
    assert!(error.contains(
        "heist.policy.json: node 1 (the policy is for heist, and this drama is dungeon-small)"
    ));
    assert!(
        folder
            .drama("compile heist.drama.json -o ./heist.drama.json")
            .unwrap_err()
            .contains("is being read")
    );
}

#[test]
fn leverage_gives_the_three_measures_and_exports_them() {
    let folder = Folder::new(&heist());
    let sizes = "--stories 300 --change-stories 200 --runs 500 --leaf-sizes 2,200 --budget 3000";
    let text = folder
        .drama(&format!(
            "leverage heist.drama.json --weights motivation=0,choices=9 {sizes} -o out"
        ))
        .unwrap();
    assert!(
        ["Complexity: heist", "As triggers", "heist to heist reweighed", "Variety: 500"]
            .iter()
            .all(|it| text.contains(it))
    );
    let report: Json = serde_json::from_str(&folder.0.read("out/report.json")).unwrap();
    let change = &report["change"]["changes"][0];
    assert!(change["drama_edits"] == 2 && change["tree_edits"].as_u64() > Some(2), "{change}");
    assert_eq!(report["variety"].as_array().unwrap().len(), 5);
    assert!(report["variety"][0]["distinct"].as_u64() > report["variety"][1]["distinct"].as_u64());
    assert_eq!(
        json!(folder.0.read("out/training.csv").lines().count() - 1),
        report["complexity"]["decisions"]
    );
    let classified = folder.drama("classify out/training.arff --test out/held-out.arff").unwrap();
    assert!(
        classified.starts_with(&format!("nodes: {}\n", report["complexity"]["trees"][0]["nodes"]))
    );
    for (plot, words) in
        [("quality", "leaf size 200"), ("change", "heist reweighed"), ("variety", "compiled")]
    {
        let svg = folder.0.read(&format!("out/{plot}.svg"));
        assert!(svg.starts_with("<svg") && svg.contains(words) && !svg.contains("NaN"));
    }
    assert_eq!(
        lines(
            &folder
                .drama("simulate heist.drama.json --policy out/leaf-size-2.policy.json")
                .unwrap()
        )
        .len(),
        100
    );
    assert!(
        folder
            .drama("leverage heist.drama.json --weights pace=1")
            .unwrap_err()
            .contains("no feature pace")
    );
}

#[test]
fn a_drama_with_nothing_to_decide_goes_through_every_command() {
    let folder = Folder::new(
        &json!({"format": "playact-drama/1", "name": "x", "points": [{"name": "end", "ending": true}]}),
    );
    assert_eq!(
        lines(&folder.drama("simulate heist.drama.json --stories 1").unwrap())[0]["points"],
        json!(["end"])
    );
    let report = folder
        .drama("leverage heist.drama.json heist.drama.json --stories 5 --runs 5 -o out")
        .unwrap();
    assert!(!report.contains("NaN") && !folder.0.read("out/quality.svg").contains("NaN"));
}

#[test]
fn every_command_names_all_that_is_wrong_with_a_drama() {
    let mut file = heist();
    file["points"][0]["after"] = json!(["tip"]);
    file["actions"][3]["point"] = json!("jewel");
    let folder = Folder::new(&file);
    for command in ["check", "simulate", "leverage"] {
        let errors = folder.drama(&format!("{command} heist.drama.json")).unwrap_err();
        let expected = [
            "heist.drama.json: plot point tip: the ordering has a cycle",
            "jewel",
            "gem with no way back",
        ];
        assert!(expected.iter().all(|part| errors.contains(part)), "{errors}");
    }
    assert_eq!(folder.drama("check dungeon-large").unwrap(), "0 errors and 0 warnings\n");
    assert!(
        folder
            .drama("simulate dungeon")
            .unwrap_err()
            .contains("the built-in dramas are dungeon-small")
    );
}

#[test]
fn serve_manages_a_story_and_another_process_restores_it() {
    let folder = Folder::new(&heist());
    let policy =
        json!({"format": "playact-policy/1", "drama": "heist", "nodes": [{"do": ["lock"]}]});
    folder.0.write("p.json", policy);
    let talk = |requests: &[Json]| {
        let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
        lines(&folder.feed("serve heist.drama.json --stdio --policy p.json", &input).unwrap())
    };
    let tick = json!({"time": 3, "state": {"entities": [], "globals": {"open": true}}});
    let answers = talk(&[
        json!({"happened": "gem"}),
        json!({}),
        json!({"happened": "key"}),
        tick,
        json!({"save": true}),
    ]);
    assert_eq!(answers[0], json!({"error": "gem cannot happen before door"}));
    assert!(answers[1]["error"].is_string());
    let expected = json!({
        "happened": ["door"], "lapsed": [], "action": {"name": "lock", "does": "deny", "point": "gem"},
        "available": ["tip", "crowbar"], "denied": ["gem"], "status": "running",
    });
    assert_eq!(answers[3], expected);
    let restore = json!({"restore": answers[4]["saved"]});
    let answers = talk(&[
        restore,
        json!({"relent": true}),
        json!({"happened": "gem"}),
        json!({"restart": true}),
    ]);
    assert_eq!(
        (&answers[0]["denied"], &answers[1]["action"]["name"]),
        (&json!(["gem"]), &json!("unlock"))
    );
    assert!(
        answers[2]["status"] == "ended"
            && answers[2]["quality"].is_f64()
            && answers[3]["status"] == "running"
    );
}
