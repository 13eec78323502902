use egui::Key;
use playact::internal::{game::Expr, library::script, project::files};

use super::games::{FIELD_LIBRARY, write_field};
use crate::ide::window::Window;

fn on_step(step: &str) -> Window {
    let mut window =
        Window::on(|folder| write_field(folder, &format!("behavior Survive()\n  {step}")));
    window.click("Behaviors");
    window.click("Hierarchy");
    let is_step = |it: &String| it.starts_with("Node ") && it.ends_with('.');
    let step = window.words().into_iter().find(is_step).unwrap();
    window.click(&step);
    window
}

fn steps(window: &Window) -> Vec<String> {
    let library = files::load_library(&window.path(FIELD_LIBRARY)).unwrap();
    library.edited_behaviors()[0].steps.iter().map(script::statement).collect()
}

fn reach(window: &mut Window, control: &str) {
    window.control(control).scroll_to_me();
    window.harness.run_steps(8);
}

fn set(window: &mut Window, field: &str, number: &str) {
    window.fill(field, number);
    window.press(Key::Tab);
}

#[test]
fn pulls_are_added_weighted_and_changed() {
    let mut window = on_step("repeat Steer(avoid(any fox))");
    window.click("Change the pull*");
    window.choose("Description then", "plus a pull");
    set(&mut window, "Description term 2 weight", "0.25");
    reach(&mut window, "Add a term to Description");
    window.click("Add a term to Description");
    reach(&mut window, "Add a term to Description");
    window.choose("Description term 3 sign", "minus");
    window.choose("Description term 3", "something worked out");
    window.click("the velocity of");
    assert!(!window.shows("is wanted"), "a sum of pulls is a position");
    window.click("Apply");
    assert_eq!(
        steps(&window),
        ["repeat Steer(avoid(any fox) + 0.25 * toward(nearest burrow) - velocity(actor))"]
    );
}

#[test]
fn a_reflexs_sum_is_changed_term_by_term() {
    let mut window =
        on_step("repeat if strongest(3 * actor.x - actor.y + 0.5 * abs(actor.x) - 0.3): Left()");
    window.press(Key::G);
    window.choose("Condition 1 subject 1 term 1 sign", "minus");
    set(&mut window, "Condition 1 subject 1 term 3 weight", "0.004");
    window.click("Remove Condition 1 subject 1 term 2");
    window.click("Apply");
    assert_eq!(
        steps(&window),
        ["repeat if strongest(-3 * actor.x + 0.004 * abs(actor.x) - 0.3): Left()"]
    );
}

#[test]
fn a_skill_is_offered_as_a_new_step() {
    let mut window = on_step("repeat Thump()");
    window.choose("Add a step below", "Add the action Steer");
    assert!(steps(&window)[1].starts_with("repeat Steer("));
}

#[test]
fn a_sum_is_put_together_from_its_terms_as_it_was() {
    for (text, count) in
        [("-a + 2 * b - 0.5 * (c + d) - e - 3", 5), ("-2 * a", 1), ("a * 2 - (b - c)", 2)]
    {
        let sum: Expr = text.parse().unwrap();
        assert_eq!((sum.terms().len(), Expr::sum(&sum.terms())), (count, Some(sum)));
    }
}
