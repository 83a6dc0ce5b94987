//! What a person would do in each task, given its instruction and what the snapshot shows.

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::agent::{Agent, Line, numbers};

pub type Solver = fn(&mut Agent) -> Result<()>;

pub const SOLVERS: &[(&str, Solver)] = &[
    ("ascending-numbers", ascend),
    ("buy-ticket", buy_ticket),
    ("choose-date-nodelay", choose_date),
    ("choose-list", choose_list),
    ("click-button", click_quoted),
    ("click-button-sequence", |agent| agent.click_named("ONE").and_then(|()| agent.click_named("TWO"))),
    ("click-checkboxes", tick),
    ("click-checkboxes-large", tick),
    ("click-checkboxes-transfer", tick),
    ("click-collapsible", |agent| agent.nth("tab", 0).and_then(|tab| agent.click(&tab)).and_then(|()| agent.submit())),
    ("click-collapsible-2", search_tabs),
    ("click-dialog", |agent| agent.click_named("Close")),
    ("click-dialog-2", |agent| agent.click_named(&agent.quoted(0).replace('x', "Close"))),
    ("click-link", click_quoted),
    ("click-menu", click_menu),
    ("click-option", tick),
    ("click-scroll-list", choose_list),
    ("click-tab", |agent| agent.click_named(&agent.between("Click on ", "."))),
    ("click-tab-2", search_tabs),
    ("click-tab-2-hard", search_tabs),
    ("click-test", Agent::submit),
    ("click-test-2", |agent| agent.click_named("ONE")),
    ("copy-paste", |agent| copy(agent, 0)),
    ("copy-paste-2", |agent| copy(agent, agent.ordinal(0)?)),
    ("drag-box", drag_box),
    ("enter-date", enter_date),
    ("enter-password", |agent| agent.fill_and_submit(&[(0, &agent.quoted(0)), (1, &agent.quoted(0))])),
    ("enter-text", enter_text),
    ("enter-text-2", enter_text),
    ("enter-text-dynamic", enter_text),
    ("enter-time", enter_time),
    ("find-word", find_word),
    ("focus-text", |agent| focus(agent, 0)),
    ("focus-text-2", |agent| focus(agent, agent.ordinal(0)?)),
    ("form-sequence-2", form_sequence),
    ("guess-number", guess_number),
    ("login-user", |agent| agent.fill_and_submit(&[(0, &agent.quoted(0)), (1, &agent.quoted(1))])),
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

fn click_quoted(agent: &mut Agent) -> Result<()> {
    agent.click_named(&agent.quoted(0))
}

/// The numbers vanish at the first click.
fn ascend(agent: &mut Agent) -> Result<()> {
    let mut lines = agent.page()?;
    lines.sort_by(|a, b| a.name.cmp(&b.name));
    lines.iter().try_for_each(|line| agent.click(line))
}

fn tick(agent: &mut Agent) -> Result<()> {
    let (wanted, submit) = (agent.between("Select ", " and click"), agent.last_button()?);
    for line in agent.page()?.iter().filter(|line| wanted.split(", ").any(|name| name == line.name)) {
        agent.click(line)?;
    }
    agent.click(&submit)
}

fn choose_list(agent: &mut Agent) -> Result<()> {
    let (list, submit) = (agent.page()?.swap_remove(0), agent.last_button()?);
    for option in agent.between("Select ", " from the").split(", ") {
        agent.call("select", json!({"ref": list.reference, "option": option}))?;
    }
    agent.click(&submit)
}

fn search_tabs(agent: &mut Agent) -> Result<()> {
    for tab in agent.all("tab")? {
        if agent.named(&agent.quoted(0))?.is_some() {
            break;
        }
        agent.click(&tab)?;
    }
    click_quoted(agent)
}

fn click_menu(agent: &mut Agent) -> Result<()> {
    let path = agent.between("Select ", "\n");
    let (menus, item) = path.rsplit_once('>').unwrap_or(("", &path));
    for name in menus.split_terminator('>') {
        let menu = agent.named(name)?.context("no such menu")?;
        agent.call("hover", json!({"ref": menu.reference}))?;
        agent.call("wait", json!({"seconds": 0.5}))?;
    }
    agent.click_named(item)
}

fn navigate_tree(agent: &mut Agent) -> Result<()> {
    let mut tried = Vec::new();
    while agent.named(&agent.quoted(0))?.is_none() {
        let is_toggle = |line: &Line| line.states.contains("[hint=") && !tried.contains(&line.reference);
        let toggle = agent.page()?.into_iter().find(is_toggle).context("no folder is left to open")?;
        agent.click(&toggle)?;
        tried.push(toggle.reference);
    }
    click_quoted(agent)
}

fn focus(agent: &mut Agent, index: usize) -> Result<()> {
    let field = agent.nth("textbox", index)?;
    agent.click(&field)
}

fn enter_text(agent: &mut Agent) -> Result<()> {
    let text = match agent.quoted(0) {
        text if agent.says("upper case") => text.to_uppercase(),
        text if agent.says("lower case") => text.to_lowercase(),
        text => text,
    };
    agent.fill_and_submit(&[(0, &text)])
}

fn enter_date(agent: &mut Agent) -> Result<()> {
    let (month, day, year) = (agent.number(0)?, agent.number(1)?, agent.number(2)?);
    agent.fill_and_submit(&[(0, &format!("{year}-{month:02}-{day:02}"))])
}

fn enter_time(agent: &mut Agent) -> Result<()> {
    let hour = agent.number(0)? % 12 + if agent.says("PM") { 12 } else { 0 };
    agent.fill_and_submit(&[(0, &format!("{hour:02}:{:02}", agent.number(1)?))])
}

/// The calendar opens on December.
fn choose_date(agent: &mut Agent) -> Result<()> {
    focus(agent, 0)?;
    for _ in agent.number(0)?..12 {
        agent.click_named("Prev")?;
    }
    agent.click_named(&agent.number(1)?.to_string())?;
    agent.click_named("Submit")
}

fn copy(agent: &mut Agent, source: usize) -> Result<()> {
    let (text, last) = (agent.nth("textbox", source)?.text, agent.all("textbox")?.len() - 1);
    agent.fill_and_submit(&[(last, &text)])
}

fn transcribe(agent: &mut Agent) -> Result<()> {
    let text = first_words(agent)?.replace(' ', "");
    agent.fill_and_submit(&[(0, &text)])
}

fn find_word(agent: &mut Agent) -> Result<()> {
    let word = first_words(agent)?.split(' ').nth(agent.ordinal(0)?).map(letters).context("too few words")?;
    agent.fill_and_submit(&[(0, &word)])
}

fn scroll_text(agent: &mut Agent) -> Result<()> {
    let lines = agent.page()?;
    let text = lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join(" ");
    let mut words = text.split_whitespace();
    let word = if agent.says("last word") { words.next_back() } else { words.next() };
    agent.fill_and_submit(&[(1, &letters(word.context("no text")?))])
}

fn scroll_to_end(agent: &mut Agent) -> Result<()> {
    let (area, direction) = (agent.nth("textbox", 0)?, if agent.says("bottom") { "bottom" } else { "top" });
    agent.call("scroll", json!({"ref": area.reference, "direction": direction}))?;
    agent.submit()
}

/// The key is in the instruction, or else is the name of each field.
fn read_table(agent: &mut Agent) -> Result<()> {
    let (rows, asked) = (agent.all("row")?, agent.between("value of ", " into"));
    let mut answers = Vec::new();
    for (index, field) in agent.all("textbox")?.iter().enumerate() {
        let key = format!("{} | ", if asked.is_empty() { field.name.trim_end_matches(':') } else { &asked });
        answers.push((index, rows.iter().find_map(|row| row.text.strip_prefix(&key)).context("no such row")?));
    }
    agent.fill_and_submit(&answers)
}

fn search_movies(agent: &mut Agent) -> Result<()> {
    let (genre, director) = (agent.between("for ", " movies"), agent.between("by ", " from"));
    for (name, text) in [("Genre", genre), ("Director", director), ("Year", agent.number(0)?.to_string())] {
        let lines = agent.page()?;
        let is_it =
            |pair: &&[Line]| pair[1].role == "textbox" && pair.iter().any(|line| line.words().starts_with(name));
        agent.type_in(&lines.windows(2).find(is_it).context("no such field")?[1], &text)?;
    }
    agent.submit()
}

fn form_sequence(agent: &mut Agent) -> Result<()> {
    let radio = agent.nth("radio", agent.ordinal(0)?)?;
    agent.click(&radio)?;
    agent.fill_and_submit(&[(agent.ordinal(2)?, &agent.quoted(0))])
}

fn arithmetic(agent: &mut Agent) -> Result<()> {
    let problem = first_words(agent)?;
    let answer = match (&numbers(&problem)[..], problem.split(' ').nth(1)) {
        ([a, b], Some("+")) => a + b,
        ([a, b], Some("-")) => a - b,
        ([a, b], Some("x")) => a * b,
        _ => bail!("an unknown problem: {problem}"),
    };
    agent.fill_and_submit(&[(0, &answer.to_string())])
}

fn algebra(agent: &mut Agent) -> Result<()> {
    let problem = first_words(agent)?;
    let answer = match (&numbers(&problem)[..], &problem.split(' ').collect::<Vec<_>>()[..]) {
        ([known, total], [_, "+", ..]) => total - known,
        ([known, total], ["x", "-", ..]) => total + known,
        ([known, total], [_, "-", ..]) => known - total,
        _ => bail!("an unknown problem: {problem}"),
    };
    agent.fill_and_submit(&[(0, &answer.to_string())])
}

fn guess_number(agent: &mut Agent) -> Result<()> {
    let (field, submit) = (agent.nth("spinbutton", 0)?, agent.last_button()?);
    let (mut low, mut high) = (0, 9);
    while low <= high {
        let guess = (low + high) / 2;
        agent.type_in(&field, &guess.to_string())?;
        agent.click(&submit)?;
        match first_words(agent)? {
            feedback if feedback.contains("higher") => low = guess + 1,
            feedback if feedback.contains("lower") => high = guess - 1,
            _ => break,
        }
    }
    Ok(())
}

fn odd_or_even(agent: &mut Agent) -> Result<()> {
    for row in agent.page()?.chunks_exact(3) {
        agent.click(if row[0].words().parse::<i64>()? % 2 == 0 { &row[2] } else { &row[1] })?;
    }
    agent.submit()
}

fn buy_ticket(agent: &mut Agent) -> Result<()> {
    let lines = agent.page()?;
    let sign = if agent.says("shortest") || agent.says("cheapest") { 1 } else { -1 };
    let measure = |pair: &&[Line]| {
        let shown = if agent.says("duration") { &pair[0].text } else { &pair[1].name };
        sign * numbers(shown).iter().fold(0, |total, number| total * 60 + number)
    };
    let best = lines.windows(2).filter(|pair| pair[1].role == "button").min_by_key(measure);
    agent.click(&best.context("no ticket")?[1])
}

fn autocomplete(agent: &mut Agent) -> Result<()> {
    let (field, start, end) = (agent.nth("textbox", 0)?, agent.quoted(0), agent.quoted(1));
    agent.type_in(&field, &start)?;
    agent.call("wait", json!({"seconds": 0.5}))?;
    let fits = |line: &Line| line.name.starts_with(&start) && line.name.ends_with(&end);
    let item = agent.page()?.into_iter().rfind(fits).context("no suggestion fits")?;
    agent.click(&item)?;
    agent.submit()
}

fn search_engine(agent: &mut Agent) -> Result<()> {
    const PER_PAGE: usize = 3;
    let position =
        usize::try_from(*numbers(&agent.between("click the ", " search")).first().context("no position")? - 1)?;
    agent.fill_and_submit(&[(0, &agent.quoted(0))])?;
    if position >= PER_PAGE {
        agent.click_named(&(position / PER_PAGE + 1).to_string())?;
    }
    let result = agent.nth("link", position % PER_PAGE)?;
    agent.click(&result)
}

fn social_media(agent: &mut Agent) -> Result<()> {
    let (user, action) = (agent.between("the user ", ","), agent.quoted(0));
    let lines = agent.page()?;
    let post = || lines.iter().skip_while(|line| !line.words().split(' ').any(|word| word == user));
    let icon = |hint: &str| post().find(|line| line.states.contains(&format!("[hint={hint}]")));
    if let Some(icon) = icon(&action.to_lowercase()) {
        return agent.click(icon);
    }
    agent.click(icon("more").context("no menu")?)?;
    let item =
        agent.all("listitem")?.into_iter().find(|item| item.name.starts_with(&action)).context("no such item")?;
    agent.click(&item)
}

fn use_spinner(agent: &mut Agent) -> Result<()> {
    let steps = agent.number(0)?;
    let arrow = agent.nth("button", usize::from(steps < 0))?;
    (0..steps.abs()).try_for_each(|_| agent.click(&arrow))?;
    agent.submit()
}

fn use_slider(agent: &mut Agent) -> Result<()> {
    let lines = agent.page()?;
    let [handle, shown, ..] = &lines[..] else { bail!("no slider") };
    let steps = agent.number(0)? - shown.words().parse::<i64>()?;
    let (key, count) = (if steps < 0 { "ArrowLeft" } else { "ArrowRight" }, steps.abs());
    // A page key moves by a fifth of the range, which saves steps on a long one.
    if count > 20 {
        agent.call("press", json!({"ref": handle.reference, "key": if steps < 0 { "PageDown" } else { "PageUp" }}))?;
        return use_slider(agent);
    }
    for _ in 0..count {
        agent.call("press", json!({"ref": handle.reference, "key": key}))?;
    }
    agent.submit()
}

fn drag_box(agent: &mut Agent) -> Result<()> {
    let (small, large) = (agent.named("s")?.context("no small box")?, agent.named("L")?.context("no large box")?);
    agent.call("drag", json!({"ref": small.reference, "to": large.reference}))?;
    agent.submit()
}

fn first_words(agent: &mut Agent) -> Result<String> {
    Ok(agent.page()?.first().context("an empty page")?.words().to_owned())
}

fn letters(word: &str) -> String {
    word.replace(|sign: char| !sign.is_alphanumeric(), "")
}
