//! What a person would do in each task, given its instruction and what the snapshot shows.

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::hands::{Hands, Line, numbers};

pub type Solver = fn(&mut Hands) -> Result<()>;

pub const SOLVERS: &[(&str, Solver)] = &[
    ("ascending-numbers", ascend),
    ("buy-ticket", buy_ticket),
    ("choose-date-nodelay", choose_date),
    ("choose-list", choose_list),
    ("click-button", click_quoted),
    ("click-button-sequence", |hands| hands.click_named("ONE").and_then(|()| hands.click_named("TWO"))),
    ("click-checkboxes", tick),
    ("click-checkboxes-large", tick),
    ("click-checkboxes-transfer", tick),
    ("click-collapsible", |hands| hands.nth("tab", 0).and_then(|tab| hands.click(&tab)).and_then(|()| hands.submit())),
    ("click-collapsible-2", search_tabs),
    ("click-dialog", |hands| hands.click_named("Close")),
    ("click-dialog-2", |hands| hands.click_named(&hands.quoted(0).replace('x', "Close"))),
    ("click-link", click_quoted),
    ("click-menu", click_menu),
    ("click-option", tick),
    ("click-scroll-list", choose_list),
    ("click-tab", |hands| hands.click_named(&hands.between("Click on ", "."))),
    ("click-tab-2", search_tabs),
    ("click-tab-2-hard", search_tabs),
    ("click-test", Hands::submit),
    ("click-test-2", |hands| hands.click_named("ONE")),
    ("copy-paste", |hands| copy(hands, 0)),
    ("copy-paste-2", |hands| copy(hands, hands.ordinal(0)?)),
    ("drag-box", drag_box),
    ("enter-date", enter_date),
    ("enter-password", |hands| hands.fill_and_submit(&[(0, &hands.quoted(0)), (1, &hands.quoted(0))])),
    ("enter-text", enter_text),
    ("enter-text-2", enter_text),
    ("enter-text-dynamic", enter_text),
    ("enter-time", enter_time),
    ("find-word", find_word),
    ("focus-text", |hands| focus(hands, 0)),
    ("focus-text-2", |hands| focus(hands, hands.ordinal(0)?)),
    ("form-sequence-2", form_sequence),
    ("guess-number", guess_number),
    ("login-user", |hands| hands.fill_and_submit(&[(0, &hands.quoted(0)), (1, &hands.quoted(1))])),
    ("multi-orderings", search_movies),
    ("navigate-tree", navigate_tree),
    ("odd-or-even", odd_or_even),
    ("read-table", read_table),
    ("read-table-2", read_table),
    ("scroll-text", scroll_text),
    ("scroll-text-2", scroll_to_end),
    ("search-engine", search_engine),
    ("simple-algebra", algebra),
    ("simple-arithmetic", arithmetic),
    ("social-media", social_media),
    ("text-transform", transcribe),
    ("unicode-test", click_quoted),
    ("use-autocomplete", autocomplete),
    ("use-slider", use_slider),
    ("use-spinner", use_spinner),
];

fn click_quoted(hands: &mut Hands) -> Result<()> {
    hands.click_named(&hands.quoted(0))
}

/// The numbers vanish at the first click.
fn ascend(hands: &mut Hands) -> Result<()> {
    let mut lines = hands.page()?;
    lines.sort_by(|a, b| a.name.cmp(&b.name));
    lines.iter().try_for_each(|line| hands.click(line))
}

fn tick(hands: &mut Hands) -> Result<()> {
    let (wanted, submit) = (hands.between("Select ", " and click"), hands.last_button()?);
    for line in hands.page()?.iter().filter(|line| wanted.split(", ").any(|name| name == line.name)) {
        hands.click(line)?;
    }
    hands.click(&submit)
}

fn choose_list(hands: &mut Hands) -> Result<()> {
    let (list, submit) = (hands.page()?.swap_remove(0), hands.last_button()?);
    for option in hands.between("Select ", " from the").split(", ") {
        hands.call("select", json!({"ref": list.reference, "option": option}))?;
    }
    hands.click(&submit)
}

fn search_tabs(hands: &mut Hands) -> Result<()> {
    for tab in hands.all("tab")? {
        if hands.named(&hands.quoted(0))?.is_some() {
            break;
        }
        hands.click(&tab)?;
    }
    click_quoted(hands)
}

fn click_menu(hands: &mut Hands) -> Result<()> {
    let path = hands.between("Select ", "\n");
    let (menus, item) = path.rsplit_once('>').unwrap_or(("", &path));
    for name in menus.split_terminator('>') {
        let menu = hands.named(name)?.context("no such menu")?;
        hands.call("hover", json!({"ref": menu.reference}))?;
        hands.call("wait", json!({"seconds": 0.5}))?;
    }
    hands.click_named(item)
}

fn navigate_tree(hands: &mut Hands) -> Result<()> {
    let mut tried = Vec::new();
    while hands.named(&hands.quoted(0))?.is_none() {
        let is_toggle = |line: &Line| line.states.contains("[hint=") && !tried.contains(&line.reference);
        let toggle = hands.page()?.into_iter().find(is_toggle).context("no folder is left to open")?;
        hands.click(&toggle)?;
        tried.push(toggle.reference);
    }
    click_quoted(hands)
}

fn focus(hands: &mut Hands, index: usize) -> Result<()> {
    let field = hands.nth("textbox", index)?;
    hands.click(&field)
}

fn enter_text(hands: &mut Hands) -> Result<()> {
    let text = match hands.quoted(0) {
        text if hands.says("upper case") => text.to_uppercase(),
        text if hands.says("lower case") => text.to_lowercase(),
        text => text,
    };
    hands.fill_and_submit(&[(0, &text)])
}

fn enter_date(hands: &mut Hands) -> Result<()> {
    let (month, day, year) = (hands.number(0)?, hands.number(1)?, hands.number(2)?);
    hands.fill_and_submit(&[(0, &format!("{year}-{month:02}-{day:02}"))])
}

fn enter_time(hands: &mut Hands) -> Result<()> {
    let hour = hands.number(0)? % 12 + if hands.says("PM") { 12 } else { 0 };
    hands.fill_and_submit(&[(0, &format!("{hour:02}:{:02}", hands.number(1)?))])
}

/// The calendar opens on December.
fn choose_date(hands: &mut Hands) -> Result<()> {
    focus(hands, 0)?;
    for _ in hands.number(0)?..12 {
        hands.click_named("Prev")?;
    }
    hands.click_named(&hands.number(1)?.to_string())?;
    hands.click_named("Submit")
}

fn copy(hands: &mut Hands, source: usize) -> Result<()> {
    let (text, last) = (hands.nth("textbox", source)?.text, hands.all("textbox")?.len() - 1);
    hands.fill_and_submit(&[(last, &text)])
}

fn transcribe(hands: &mut Hands) -> Result<()> {
    let text = first_words(hands)?.replace(' ', "");
    hands.fill_and_submit(&[(0, &text)])
}

fn find_word(hands: &mut Hands) -> Result<()> {
    let word = first_words(hands)?.split(' ').nth(hands.ordinal(0)?).map(letters).context("too few words")?;
    hands.fill_and_submit(&[(0, &word)])
}

fn scroll_text(hands: &mut Hands) -> Result<()> {
    let lines = hands.page()?;
    let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join(" ");
    let mut words = text.split_whitespace();
    let word = if hands.says("last word") { words.next_back() } else { words.next() };
    hands.fill_and_submit(&[(1, &letters(word.context("no text")?))])
}

fn scroll_to_end(hands: &mut Hands) -> Result<()> {
    let (area, direction) = (hands.nth("textbox", 0)?, if hands.says("bottom") { "bottom" } else { "top" });
    hands.call("scroll", json!({"ref": area.reference, "direction": direction}))?;
    hands.submit()
}

/// The key is in the instruction, or else is the name of each field.
fn read_table(hands: &mut Hands) -> Result<()> {
    let (rows, asked) = (hands.all("row")?, hands.between("value of ", " into"));
    let mut answers = Vec::new();
    for (index, field) in hands.all("textbox")?.iter().enumerate() {
        let key = format!("{} | ", if asked.is_empty() { field.name.trim_end_matches(':') } else { &asked });
        answers.push((index, rows.iter().find_map(|row| row.text.strip_prefix(&key)).context("no such row")?));
    }
    hands.fill_and_submit(&answers)
}

fn search_movies(hands: &mut Hands) -> Result<()> {
    let (genre, director) = (hands.between("for ", " movies"), hands.between("by ", " from"));
    for (name, text) in [("Genre", genre), ("Director", director), ("Year", hands.number(0)?.to_string())] {
        let field = hands.named(name)?.context("no such field")?;
        hands.type_in(&field, &text)?;
    }
    hands.submit()
}

fn form_sequence(hands: &mut Hands) -> Result<()> {
    let radio = hands.nth("radio", hands.ordinal(0)?)?;
    hands.click(&radio)?;
    hands.fill_and_submit(&[(hands.ordinal(2)?, &hands.quoted(0))])
}

fn arithmetic(hands: &mut Hands) -> Result<()> {
    let problem = first_words(hands)?;
    let answer = match (&numbers(&problem)[..], problem.split(' ').nth(1)) {
        ([a, b], Some("+")) => a + b,
        ([a, b], Some("-")) => a - b,
        ([a, b], Some("x")) => a * b,
        _ => bail!("an unknown problem: {problem}"),
    };
    hands.fill_and_submit(&[(0, &answer.to_string())])
}

fn algebra(hands: &mut Hands) -> Result<()> {
    let problem = first_words(hands)?;
    let answer = match (&numbers(&problem)[..], &problem.split(' ').collect::<Vec<_>>()[..]) {
        ([known, total], [_, "+", ..]) => total - known,
        ([known, total], ["x", "-", ..]) => total + known,
        ([known, total], [_, "-", ..]) => known - total,
        _ => bail!("an unknown problem: {problem}"),
    };
    hands.fill_and_submit(&[(0, &answer.to_string())])
}

fn guess_number(hands: &mut Hands) -> Result<()> {
    let (field, submit) = (hands.nth("spinbutton", 0)?, hands.last_button()?);
    let (mut low, mut high) = (0, 9);
    while low <= high {
        let guess = (low + high) / 2;
        hands.type_in(&field, &guess.to_string())?;
        hands.click(&submit)?;
        match first_words(hands)? {
            feedback if feedback.contains("higher") => low = guess + 1,
            feedback if feedback.contains("lower") => high = guess - 1,
            _ => break,
        }
    }
    Ok(())
}

fn odd_or_even(hands: &mut Hands) -> Result<()> {
    for row in hands.page()?.chunks_exact(3) {
        hands.click(if row[1].words().parse::<i64>()? % 2 == 0 { &row[2] } else { &row[0] })?;
    }
    hands.submit()
}

fn buy_ticket(hands: &mut Hands) -> Result<()> {
    let lines = hands.page()?;
    let sign = if hands.says("shortest") || hands.says("cheapest") { 1 } else { -1 };
    let measure = |pair: &&[Line]| {
        let shown = if hands.says("duration") { &pair[0] } else { &pair[1] };
        sign * numbers(shown.words()).iter().fold(0, |total, number| total * 60 + number)
    };
    let best = lines.windows(2).filter(|pair| pair[1].role == "button").min_by_key(measure);
    hands.click(&best.context("no ticket")?[1])
}

fn autocomplete(hands: &mut Hands) -> Result<()> {
    let (field, start, end) = (hands.nth("textbox", 0)?, hands.quoted(0), hands.quoted(1));
    hands.type_in(&field, &start)?;
    hands.call("wait", json!({"seconds": 0.5}))?;
    let fits = |line: &Line| line.name.starts_with(&start) && line.name.ends_with(&end);
    let item = hands.page()?.into_iter().rfind(fits).context("no suggestion fits")?;
    hands.click(&item)?;
    hands.submit()
}

fn search_engine(hands: &mut Hands) -> Result<()> {
    const PER_PAGE: usize = 3;
    let position =
        usize::try_from(*numbers(&hands.between("click the ", " search")).first().context("no position")? - 1)?;
    hands.fill_and_submit(&[(0, &hands.quoted(0))])?;
    if position >= PER_PAGE {
        hands.click_named(&(position / PER_PAGE + 1).to_string())?;
    }
    let result = hands.nth("link", position % PER_PAGE)?;
    hands.click(&result)
}

fn social_media(hands: &mut Hands) -> Result<()> {
    let (user, action) = (hands.between("the user ", ","), hands.quoted(0));
    let lines = hands.page()?;
    let post = || lines.iter().skip_while(|line| !line.words().split(' ').any(|word| word == user));
    let icon = |hint: &str| post().find(|line| line.states.contains(&format!("[hint={hint}]")));
    if let Some(icon) = icon(&action.to_lowercase()) {
        return hands.click(icon);
    }
    hands.click(icon("more").context("no menu")?)?;
    let item =
        hands.all("listitem")?.into_iter().find(|item| item.name.starts_with(&action)).context("no such item")?;
    hands.click(&item)
}

fn use_spinner(hands: &mut Hands) -> Result<()> {
    let steps = hands.number(0)?;
    let arrow = hands.nth("button", usize::from(steps < 0))?;
    (0..steps.abs()).try_for_each(|_| hands.click(&arrow))?;
    hands.submit()
}

fn use_slider(hands: &mut Hands) -> Result<()> {
    let lines = hands.page()?;
    let [handle, shown, ..] = &lines[..] else { bail!("no slider") };
    let steps = hands.number(0)? - shown.words().parse::<i64>()?;
    let (key, count) = (if steps < 0 { "ArrowLeft" } else { "ArrowRight" }, steps.abs());
    // A page key moves by a fifth of the range, which saves steps on a long one.
    if count > 20 {
        hands.call("press", json!({"ref": handle.reference, "key": if steps < 0 { "PageDown" } else { "PageUp" }}))?;
        return use_slider(hands);
    }
    for _ in 0..count {
        hands.call("press", json!({"ref": handle.reference, "key": key}))?;
    }
    hands.submit()
}

fn drag_box(hands: &mut Hands) -> Result<()> {
    let (small, large) = (hands.named("s")?.context("no small box")?, hands.named("L")?.context("no large box")?);
    hands.call("drag", json!({"ref": small.reference, "to": large.reference}))?;
    hands.submit()
}

fn first_words(hands: &mut Hands) -> Result<String> {
    Ok(hands.page()?.first().context("an empty page")?.words().to_owned())
}

fn letters(word: &str) -> String {
    word.replace(|sign: char| !sign.is_alphanumeric(), "")
}
