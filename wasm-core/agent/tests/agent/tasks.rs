use gannet_agent::world::Action;
use gannet_llm::Price;
use gannet_page::tokens;
use gannet_protocol::journal::{Answer, Card, Ending, Intent, Limit, Mode, Record};
use serde_json::json;

use crate::fake::{SHOP, Say, Sidebar, call, done, text};

pub fn click(element: &str) -> Say {
    call("click", json!({"ref": element}))
}

pub fn actions(sidebar: &Sidebar) -> usize {
    sidebar.outside.tabs.actions.borrow().len()
}

pub fn run(script: impl IntoIterator<Item = Say>) -> Sidebar {
    let sidebar = Sidebar::with_model(script);
    sidebar.send(Mode::Task, "Find a kettle");
    sidebar
}

/// A note, and then 58 clicks that each bring a page of new text.
fn long_task(context: usize) -> Sidebar {
    let note = call("note", json!({"text": "The blue kettle costs 41"}));
    let sidebar = Sidebar::with_model([note].into_iter().chain((0..58).map(|_| click("e1"))).chain([done()]));
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.context = Some(context));
    sidebar.outside.tabs.length.set(300);
    sidebar.send(Mode::Task, "Find a kettle");
    assert!(matches!(sidebar.ending(), Ending::Done { .. }), "{:?}", sidebar.ending());
    sidebar
}

#[test]
fn an_action_returns_what_it_changed_and_records_the_page_before_and_after() {
    let sidebar = run([click("e1"), done()]);
    assert!(sidebar.news(0).contains(r#"button "Next" [ref=e1]"#), "{}", sidebar.news(0));
    assert!(sidebar.news(1).contains("screen 1") && !sidebar.news(1).contains("[reflection]"));
    assert_eq!(sidebar.ending(), Ending::Done { answer: "Finished.".into(), success: true });
    assert_eq!(sidebar.outside.tabs.released.get(), 1);

    let journal = sidebar.journal();
    let at = journal.iter().position(|record| matches!(record, Record::Intent { .. })).unwrap();
    let [Record::Intent(Intent { step, .. }), Record::Outcome(outcome)] = &journal[at..at + 2] else { panic!() };
    let (before, after) = outcome.change.as_ref().unwrap();
    assert_eq!((&*step.tool, &*step.subject, &*before.url, &*after.title), ("click", "Next", SHOP, "Shop"));
    assert!(before.size > 0);
}

#[test]
fn an_action_without_effect_is_reflected_on_and_its_third_repeat_is_questioned() {
    let sidebar = run([click("e2"), click("e2"), click("e2"), done()]);
    assert!(sidebar.news(1).lines().any(|line| line.starts_with("[reflection]")));
    assert!(!sidebar.news(2).contains("another approach"));
    assert!(sidebar.news(3).contains("another approach"));
}

#[test]
fn after_a_failed_call_the_rest_of_its_turn_is_not_run() {
    let sidebar = run([click("e99").and("click", json!({"ref": "e1"})).and("done", json!({})), text("Sorry.")]);
    assert!(sidebar.news(1).starts_with("Error: e99"));
    assert!(sidebar.outside.tabs.actions.borrow().is_empty());
    assert_eq!(sidebar.ending(), Ending::Answered);
}

#[test]
fn the_prompt_and_the_tools_stay_under_2500_tokens() {
    let sidebar = Sidebar::with_model([done()]);
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.vision = Some(true));
    sidebar.send(Mode::Task, "Go");
    assert_eq!(sidebar.outside.model.tools(0).len(), 23);
    let request = &sidebar.outside.model.requests.borrow()[0];
    let size = tokens::estimate(&format!("{}{}", request["messages"][0], request["tools"]));
    assert!(size < 2500, "{size}");
}

#[test]
fn each_request_extends_the_one_before_except_at_a_fold() {
    let sidebar = long_task(200_000);
    let (mut request, mut folds, mut has_folded) = (0, 0, false);
    for record in sidebar.journal() {
        match record {
            Record::Fold(_) => (folds, has_folded) = (folds + 1, true),
            Record::Reply { .. } => {
                if request > 0 {
                    let (last, this) =
                        (sidebar.outside.model.messages(request - 1), sidebar.outside.model.messages(request));
                    assert_eq!(this.starts_with(&last), !has_folded, "request {request}");
                }
                (request, has_folded) = (request + 1, false);
            }
            _ => {}
        }
    }
    assert!((1..=15).contains(&folds), "{folds} folds");
}

#[test]
fn a_new_page_brings_a_fold_forward_but_not_in_a_short_task() {
    let folds_in = |pages: usize| {
        let visit = |page| call("navigate", json!({"url": format!("{SHOP}{page}")}));
        let steps = (0..pages).flat_map(|page| [click("e1"), visit(page)]);
        let sidebar = Sidebar::with_model(steps.chain([done()]));
        sidebar.outside.tabs.length.set(100);
        sidebar.send(Mode::Task, "Compare the kettles");
        sidebar.journal().iter().filter(|record| matches!(record, Record::Fold(_))).count()
    };
    assert_eq!([3, 4].map(folds_in), [0, 1]);
}

#[test]
fn a_difference_names_its_page_only_if_that_is_another() {
    let sidebar = Sidebar::with_model([click("e1"), call("navigate", json!({"url": format!("{SHOP}cart")})), done()]);
    sidebar.send(Mode::Task, "Go");
    assert_eq!([1, 2].map(|request| sidebar.news(request).contains("Page: ")), [false, true]);
}

#[test]
fn sixty_steps_fit_a_context_of_8192_tokens_with_the_task_the_notes_and_the_page() {
    let sidebar = long_task(8192);
    let requests = sidebar.outside.model.requests.borrow();
    assert_eq!(requests.len(), 60);
    for (step, request) in requests.iter().enumerate().skip(1) {
        let sent = format!("{}{}", request["messages"], request["tools"]);
        assert!(tokens::estimate(&sent) < 8192 - 500, "step {step}: {}", tokens::estimate(&sent));
        for needed in ["Find a kettle", "The blue kettle costs 41", "[ref=e1]", &format!("screen {}:", step - 1)] {
            assert!(sent.contains(needed), "step {step} lacks {needed}");
        }
    }
}

#[test]
fn a_note_too_long_for_the_context_is_cut_and_costs_no_other() {
    let note = |text: &str| call("note", json!({"text": text}));
    let notes = [note("Blue costs 41"), note(&"Red is loud. ".repeat(500))];
    let sidebar = Sidebar::with_model(notes.into_iter().chain((0..20).map(|_| click("e1"))).chain([done()]));
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.context = Some(8192));
    sidebar.outside.tabs.length.set(300);
    sidebar.send(Mode::Task, "Go");
    let last = sidebar.outside.model.requests.borrow()[22].to_string();
    assert!(last.contains(r"- Blue costs 41\n- Red is loud.") && last.contains("(cut to fit)"), "{last}");
}

#[test]
fn a_drag_that_would_be_a_click_is_judged_as_one() {
    let sidebar = run([call("drag", json!({"ref": "e3", "to": "e3"}))]);
    assert!(matches!(sidebar.card(), Card::Consequence { .. }));
}

fn asks_about(sidebar: &Sidebar, label: &str) -> bool {
    matches!(sidebar.card(), Card::Consequence { control, .. } if control == label)
}

#[test]
fn every_kind_of_click_is_judged_as_a_click() {
    for more in [json!({"count": 2}), json!({"button": "middle"}), json!({"modifiers": "Shift"})] {
        let mut arguments = more;
        arguments["ref"] = "e3".into();
        assert!(asks_about(&run([call("click", arguments)]), "Pay now"));
    }
}

#[test]
fn a_point_is_judged_by_what_lies_at_it_and_not_by_its_ref() {
    assert!(asks_about(&run([call("click", json!({"ref": "e2", "x": 3, "y": 1}))]), "Pay now"));
    assert!(asks_about(&run([call("drag", json!({"ref": "e2", "to_x": 5, "to_y": 1}))]), "Delete"));
    for (tool, arguments) in
        [("click", json!({"ref": "e2", "x": 6, "y": 1})), ("drag", json!({"ref": "e2", "to_x": 6, "to_y": 1}))]
    {
        let sidebar = run([call(tool, arguments), done()]);
        assert!(matches!(sidebar.card(), Card::Site { site, .. } if site == "bank.com"));
        sidebar.answer(Answer::ThisChat);
        assert!(sidebar.outside.tabs.actions.borrow().is_empty());
    }
}

#[test]
fn a_point_with_no_ref_needs_a_picture_of_the_tab() {
    let point = || call("click", json!({"x": 3, "y": 1}));
    let sidebar = Sidebar::with_model([point(), call("look", json!({})), point()]);
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.vision = Some(true));
    sidebar.send(Mode::Task, "Go");
    assert!(sidebar.news(1).contains("`look` at the tab"), "{}", sidebar.news(1));
    sidebar.answer(Answer::Once);
    assert!(asks_about(&sidebar, "Pay now"));
}

#[test]
fn a_menu_entry_raises_the_card_that_clicking_it_would_and_a_denial_closes_the_menu() {
    let select = |element, option| run([call("select", json!({"ref": element, "option": option})), done()]);
    let actions = |sidebar: &Sidebar| sidebar.outside.tabs.actions.borrow().clone();
    assert!(matches!(actions(&select("e2", "Next"))[..], [Action::Select { .. }, Action::Choose { .. }]));

    let sidebar = select("e2", "Delete");
    assert!(asks_about(&sidebar, "Delete"));
    sidebar.answer(Answer::Deny);
    assert!(matches!(actions(&sidebar)[..], [Action::Select { .. }, Action::CloseList(_)]));

    let sidebar = select("e3", "Next");
    assert!(sidebar.news(1).contains("not a list") && actions(&sidebar).is_empty());
}

#[test]
fn an_overflow_folds_and_tries_again() {
    let sidebar = Sidebar::with_model([click("e1"), click("e1"), click("e1"), Say::overflow(8192), done()]);
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.context = Some(100_000));
    sidebar.outside.tabs.length.set(300);
    sidebar.send(Mode::Task, "Go");
    assert!(matches!(sidebar.ending(), Ending::Done { .. }), "{:?}", sidebar.ending());
    let retried = sidebar.outside.model.requests.borrow()[4].to_string();
    assert!(tokens::estimate(&retried) < 8192 && retried.contains("screen 3:"));
}

#[test]
fn a_spent_budget_gives_what_was_found_and_can_be_continued() {
    let sidebar = Sidebar::with_model([call("note", json!({"text": "Blue costs 41"})), click("e1"), done()]);
    sidebar.change(|settings| settings.budget.max_steps = 2);
    sidebar.send(Mode::Task, "Go");
    assert_eq!(
        sidebar.ending(),
        Ending::OutOfBudget { limit: Limit::Steps(2), found: format!("- Blue costs 41\n\n<{SHOP}>") }
    );
    sidebar.resume();
    assert!(matches!(sidebar.ending(), Ending::Done { .. }));
}

#[test]
fn money_is_a_budget_where_the_price_is_known() {
    let sidebar = Sidebar::with_model((0..9).map(|_| click("e1")));
    let price = Price { input: 700.0, cached: 0.0, output: 0.0 };
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.price = Some(price));
    sidebar.send(Mode::Task, "Go");
    assert!(matches!(sidebar.ending(), Ending::OutOfBudget { limit: Limit::Cost(2.0), .. }));
    assert_eq!(sidebar.outside.model.requests.borrow().len(), 3);
}

#[test]
fn money_is_a_budget_where_the_price_is_unknown_too() {
    let sidebar = Sidebar::with_model((0..9).map(|_| click("e1")));
    sidebar.change(|settings| settings.budget.max_cost_usd = 0.02);
    sidebar.send(Mode::Task, "Go");
    assert!(matches!(sidebar.ending(), Ending::OutOfBudget { limit: Limit::AssumedCost(0.02), .. }));
    assert_eq!(sidebar.outside.model.requests.borrow().len(), 3);
}

#[test]
fn only_the_consequential_step_raises_a_card_and_it_waits_for_the_answer() {
    let sidebar = run([click("e1"), call("click", json!({"ref": "e3", "consequential": false})), done()]);
    assert_eq!(
        sidebar.card(),
        Card::Consequence { site: "shop.com".into(), control: "Pay now".into(), fields: vec![], amounts: vec![] }
    );
    assert_eq!(sidebar.outside.tabs.actions.borrow().len(), 1);
    sidebar.answer(Answer::Once);
    assert_eq!(sidebar.outside.tabs.actions.borrow().len(), 2);
}

#[test]
fn the_models_own_flag_adds_a_card() {
    let sidebar = run([call("click", json!({"ref": "e1", "consequential": true})), done()]);
    sidebar.answer(Answer::Deny);
    assert!(sidebar.news(1).starts_with("Error: the user denied"));
    assert!(sidebar.outside.tabs.actions.borrow().is_empty());
}

#[test]
fn a_question_waits_and_a_message_answers_it() {
    let sidebar = run([call("ask_user", json!({"question": "Which colour?"})), done()]);
    assert_eq!(sidebar.card(), Card::Question { question: "Which colour?".into() });
    sidebar.send(Mode::Task, "Blue");
    assert_eq!(sidebar.news(1), "The user says: Blue");
}

#[test]
fn a_handover_lets_go_of_the_tab_and_shows_the_page_afterwards() {
    let sidebar = run([call("ask_user", json!({"question": "Sign in", "handover": true})), done()]);
    assert_eq!(sidebar.card(), Card::Handover { request: "Sign in".into(), url: SHOP.into() });
    assert_eq!(sidebar.outside.tabs.released.get(), 1);
    sidebar.answer(Answer::Once);
    assert!(sidebar.news(1).contains("[ref=e1]"));
}

#[test]
fn always_is_kept_in_the_settings() {
    let sidebar = Sidebar::with_model([call("navigate", json!({"url": "https://rival.com/"})), done()]);
    sidebar.send(Mode::Task, "Go");
    sidebar.answer(Answer::ThisChat);
    assert!(matches!(sidebar.card(), Card::Site { .. }));
    sidebar.answer(Answer::Always);
    assert_eq!(sidebar.outside.store.settings.borrow().granted_sites, ["rival.com"]);
    assert!(sidebar.news(1).contains("https://rival.com/"));
}

#[test]
fn a_name_that_leads_to_a_private_address_is_refused() {
    let sidebar = Sidebar::with_model([call("navigate", json!({"url": "rebound.net"})), done()]);
    sidebar.send(Mode::Task, "Open rebound.net");
    assert!(sidebar.news(1).starts_with("Error: rebound.net:443 is on this computer"));
    assert!(sidebar.outside.tabs.actions.borrow().is_empty());
}

#[test]
fn a_task_started_on_a_browser_page_opens_a_tab_of_its_own() {
    let sidebar = Sidebar::with_model([call("navigate", json!({"url": SHOP})), done()]);
    sidebar.outside.tabs.tabs.borrow_mut()[0].url = "chrome://newtab/".into();
    sidebar.send(Mode::Task, "Go to shop.com");
    assert!(sidebar.news(1).starts_with("A new tab opened"), "{}", sidebar.news(1));
    assert_eq!(sidebar.outside.tabs.first().url, "chrome://newtab/");
}
