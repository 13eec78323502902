use egui::Key;
use playact::internal::game::Expr;

use super::{PICK_NODE, WATER_NODE, Window, open, saved};

fn on_guard() -> Window {
    let mut window = open();
    window.click("Hierarchy");
    window.click(PICK_NODE);
    window.press(Key::G);
    window.choose("Condition 1 subject", "crop");
    window.choose("Condition 1 subject then", "picked");
    window
}

fn applied(window: &mut Window) -> String {
    window.click("Apply");
    saved(window).edited_behaviors()[1].steps[1].guard.as_ref().map(Expr::to_string).unwrap()
}

#[test]
fn quantifiers_functions_and_arithmetic_are_built_from_menus() {
    let mut window = on_guard();
    window.choose("Condition 1 subject attribute 1", "(itself)");
    window.choose("Condition 1 subject", "every");
    window.choose("Condition 1 subject kind", "plant");
    window.choose("Condition 1 where 1 subject", "something worked out");
    window.click("the distance from");
    window.choose("Condition 1 where 1 test", "is less than");
    window.choose("Condition 1 where 1 value", "crop");
    window.choose("Condition 1 where 1 value then", "size");
    window.choose("Condition 1 where 1 value then", "plus");
    assert_eq!(applied(&mut window), "all(one in plant: distance(actor, one) < crop.size + 1)");
}

#[test]
fn groups_and_descriptions_are_built_from_menus() {
    let mut window = on_guard();
    window.click("Add to Condition");
    window.choose("Condition joint", "None may hold");
    window.choose("Condition 2 subject", "a described entity");
    window.click("the nearest");
    window.choose("Condition 2 subject kind", "plant");
    window.choose("Condition 2 subject then", "wet");
    window.click("Filter Condition 2 subject");
    assert_eq!(applied(&mut window), "not (crop.picked or (nearest plant where it.picked).wet)");
}

#[test]
fn the_menus_show_any_condition_without_changing_it() {
    let mut window = on_guard();
    for text in [
        "crop.next.next.wet and (actor.mine or not (crop.size < 2)) and not (not crop.wet)",
        "any(p in plant: count(q in plant: q.size > p.size) == 0) == (globals.day != null)",
        "since(\"Water\", chosen) * -crop.size / 2 >= abs(lookup([\"a\", 1], latest(\"Rain\").by))",
        "(plant most like (size: 5, wet: true) where not picked) != (plant with the least (size - 1))",
        "steps(free(between(actor, [1, 2], 0.5), 3), nearest dog to (any plant where wet)) or \"a\" + crop.kind == \"b\"",
    ] {
        window.click("Edit Condition as text");
        window.fill("Condition", text);
        window.click("Back to the menus");
        assert_eq!(applied(&mut window), text.parse::<Expr>().unwrap().to_string());
        window.press(Key::G);
    }
}

#[test]
fn the_timeline_shows_where_the_selected_or_edited_condition_holds() {
    let mut window = open();
    window.click("Hierarchy");
    window.click(WATER_NODE);
    window.expect("That crop is sunny: holds at ");
    window.press(Key::G);
    window.choose("Condition 1 subject", "the actor");
    window.expect("The actor is sunny: holds nowhere");
    window.click("Cancel");
    window.click(PICK_NODE);
    assert!(!window.shows(": holds "));
}
