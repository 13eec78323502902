use playact::internal::drama::{DramaFile, check};
use serde_json::{Value as Json, json};

use super::fixture::{dungeon, heist};

/// Holds that the edit gives as many errors as expected, each starting as expected.
#[track_caller]
fn refused(edit: impl Fn(&mut Json), expected: &[&str]) {
    let mut file = heist();
    edit(&mut file);
    let errors: Vec<String> = match DramaFile::from_json(&file.to_string()) {
        Ok(file) => {
            check(&file).iter().filter(|it| it.is_error).map(|it| it.error.to_string()).collect()
        }
        Err(error) => vec![error.cause().into()],
    };
    let alike = errors.iter().zip(expected).all(|(error, expected)| error.starts_with(expected));
    assert!(alike && errors.len() == expected.len(), "{errors:#?}");
}

#[test]
fn a_cycle_is_named_with_the_ending_that_it_cuts_off() {
    refused(
        |file| {
            file["points"][1]["after"] = json!(["door"]);
            file["points"][3]["after"] = json!(["key"]);
        },
        &[
            "plot point key: the ordering has a cycle: key comes after door comes after key",
            "plot point gem: this ending cannot be reached: it comes after door",
        ],
    );
    refused(
        |file| file["points"][0]["after"] = json!(["tip"]),
        &["plot point tip: the ordering has a cycle"],
    );
}

#[test]
fn what_rules_out_the_ending_or_itself_is_an_error() {
    let set = |point: usize, field: &'static str, value: Json| {
        move |file: &mut Json| file["points"][point][field] = value.clone()
    };
    refused(set(1, "excludes", json!(["crowbar"])), &[]);
    refused(set(1, "before", json!(["tip"])), &[]);
    refused(set(1, "before", json!(["tap"])), &["plot point key: \"before\" names tap"]);
    refused(set(1, "excludes", json!(["key"])), &["plot point key: \"excludes\" names the plot"]);
    refused(
        set(3, "before", json!(["tip"])),
        &["plot point tip: no ending can be reached in a story that begins tip"],
    );
    refused(
        set(4, "excludes", json!(["door"])),
        &["plot point gem: it can never happen: it comes after door, which rules it out"],
    );
    refused(
        |file| {
            file["points"][0]["excludes"] = json!(["door"]);
            file["points"][4]["after"] = json!(["tip", "door"]);
        },
        &["plot point gem: it can never happen: it comes after tip and door, which exclude each"],
    );
    refused(set(1, "share", json!(2)), &["plot point key: only an ending has"]);
    refused(set(4, "share", json!(-1)), &["plot point gem: \"share\" must be from 0"]);
    refused(set(4, "share", json!(0)), &["every ending has a share of 0"]);
}

#[test]
fn a_loop_through_an_or_with_another_way_in_is_no_cycle() {
    let edit = |file: &mut Json| {
        file["points"][1]["after"] = json!(["door"]);
        file["actions"] = json!([]);
    };
    refused(edit, &[]);
}

#[test]
fn endings_must_exist_and_nothing_comes_after_one() {
    refused(|file| file["points"][4]["ending"] = json!(false), &["no plot point is an ending"]);
    refused(
        |file| file["points"][3]["ending"] = json!(true),
        &[
            "plot point gem: this ending cannot be reached: it comes after door, and the story is over by then",
        ],
    );
}

#[test]
fn unknown_names_are_named() {
    refused(
        |file| file["points"][4]["after"] = json!(["Door"]),
        &["plot point gem: \"after\" names Door, and"],
    );
    refused(
        |file| file["points"][4]["motivated_by"] = json!(["x"]),
        &["plot point gem: \"motivated_by\" names x"],
    );
    refused(
        |file| file["points"][0]["location"] = json!("x"),
        &["plot point tip: \"location\" names x"],
    );
    refused(
        |file| file["points"][0]["when"] = json!("thief.rich"),
        &["plot point tip: \"when\" uses thief"],
    );
    refused(|file| file["actions"][1]["point"] = json!("x"), &["action glint: \"point\" names x"]);
    refused(|file| file["actions"][5]["to"] = json!("x"), &["action drop: \"to\" names x"]);
    refused(|file| file["rooms"][2]["doors"] = json!(["x"]), &["room vault: \"doors\" names x"]);
    refused(|file| file["start"] = json!("x"), &["\"start\" names x"]);
    refused(|file| file["weights"] = json!({"pace": 1}), &["unknown field `pace`"]);
    let own = |score| json!([{"name": "own", "weight": 1, "score": score}]);
    refused(|file| file["features"] = own("x < gem"), &["feature own: there is no plot point x"]);
    refused(
        |file| file["features"] = own("globals.gold"),
        &["feature own: globals.gold has no meaning"],
    );
}

#[test]
fn a_denial_with_no_way_back_is_an_error_if_the_story_needs_the_plot_point() {
    refused(
        |file| drop(file["actions"].as_array_mut().unwrap().remove(3)),
        &["action lock: it denies gem with no way back, and no story ends without it"],
    );
    let findings = check(&DramaFile::from_json(&heist().to_string()).unwrap());
    let warned: Vec<String> = findings.iter().map(|finding| finding.error.to_string()).collect();
    assert!(
        warned.len() == 2
            && warned[0].starts_with("action rust: it denies crowbar with no way back")
    );
}

#[test]
fn numbers_and_names_that_make_no_sense_are_refused() {
    refused(
        |file| file["actions"][0]["manipulation"] = json!(2),
        &["action phone: \"manipulation\" must be"],
    );
    refused(|file| file["actions"][4]["for"] = json!(0), &["action patrol: \"for\" must be"]);
    refused(|file| file["actions"][0]["for"] = json!(2), &["action phone: only a denial"]);
    refused(
        |file| file["actions"][0]["name"] = json!("none"),
        &["action none: this name has a meaning"],
    );
    refused(
        |file| file["actions"][0]["name"] = json!("glint"),
        &["action glint: another has the same name"],
    );
    refused(|file| file["weights"] = json!({}), &["every weight is 0"]);
    refused(|file| file["weights"] = json!({"choices": -1}), &["the weight of choices is -1"]);
    let cut_off = [
        "plot point crowbar: no doors lead from the start to room vault",
        "plot point gem: no doors",
    ];
    refused(|file| file["rooms"][1]["doors"] = json!([]), &cut_off);
    let many: Json = (0..65).map(|point| json!({"name": format!("p{point}")})).collect();
    refused(
        |file| file["points"] = many.clone(),
        &["the drama is over the limit of 64 plot points"],
    );
}

#[test]
fn a_drama_reads_back_as_it_was_written() {
    for file in [
        dungeon("large").file(),
        &DramaFile::from_json(&heist().to_string()).unwrap(),
        &DramaFile::new("new"),
    ] {
        assert_eq!(&DramaFile::from_json(&file.to_json()).unwrap(), file);
    }
}
