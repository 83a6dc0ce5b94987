//! Cards and questions as prompts.

use std::{
    io::{self, IsTerminal},
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use gannet_protocol::journal::{Answer, Card};
use tokio::sync::{Mutex, mpsc};

use super::{note, one_line};

/// Denies when there is nobody to ask.
pub async fn ask(card: &Card) -> Answer {
    note(&describe(card));
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        note(match card {
            _ if card.takes_text() => "Declined, since there is no terminal to ask on.",
            _ => "Denied, since there is no terminal to ask on. Pass --yes to allow such steps.",
        });
        return Answer::Deny;
    }
    if let Card::Password { .. } = card {
        return read_password().await;
    }
    loop {
        let choices: Vec<_> = card.choices().iter().map(|choice| label(card, choice)).collect();
        eprint!("{}> ", choices.iter().map(|(key, words)| format!("[{key}] {words}  ")).collect::<String>());
        let Some(line) = read_line().await else { return Answer::Deny };
        if let Some(answer) = understand(card, line.trim()) {
            return answer;
        }
    }
}

pub fn describe(card: &Card) -> String {
    let question = one_line(&match card {
        Card::Site { site, url } => format!("Let the task use {site}, where you may be signed in? It wants {url}"),
        Card::Transfer { from, to, text } => {
            format!("Send this to {to}? It may hold something from {}: {text:?}", from.join(", "))
        }
        Card::Consequence { site, control, .. } => format!("Press {control:?} on {site}? This may not be undoable."),
        Card::Publish { site, field, text } => {
            format!("Write this in {field:?} on {site}, where others may read it? It holds something private: {text:?}")
        }
        Card::Secret { site, field, .. } => format!("Type a secret into {field:?} on {site}?"),
        Card::Look { url, signed_in: true } => format!("Show the model a screenshot of your tab at {url}?"),
        Card::Look { url, signed_in: false } => format!("Show the model a screenshot of {url}?"),
        Card::Watch { url, words } => format!("Check {words:?} at {url} on a schedule, with your logins?"),
        Card::Tool { owner, name, arguments } => format!("Have {owner} do {name:?}, with {arguments}?"),
        Card::Password { file, was_wrong: false } => format!("{file} needs its password."),
        Card::Password { file, was_wrong: true } => format!("That password does not open {file}."),
        Card::Question { question } => format!("The model asks: {question}"),
        Card::Handover { request, url } => format!("Your turn in the browser, at {url}: {request}"),
    });
    let Card::Consequence { fields, amounts, .. } = card else { return question };
    let question = amounts.iter().fold(question, |text, amount| format!("{text}\n    {}", one_line(amount)));
    fields.iter().fold(question, |text, (name, value)| format!("{text}\n    {}: {}", one_line(name), one_line(value)))
}

fn label(card: &Card, choice: &Answer) -> (&'static str, &'static str) {
    match (card, choice) {
        (Card::Handover { .. }, Answer::Once) => ("y", "continue"),
        (Card::Transfer { .. }, Answer::ThisChat) => ("y", "yes"),
        (_, Answer::Once) => ("y", "yes"),
        (_, Answer::ThisChat) => ("t", "throughout this run"),
        (_, Answer::Always) => ("a", "always"),
        (_, Answer::Deny | Answer::Text(_)) => ("n", "no"),
    }
}

fn understand(card: &Card, line: &str) -> Option<Answer> {
    if line.is_empty() {
        return Some(Answer::Deny);
    }
    if let Card::Question { .. } = card {
        return Some(Answer::Text(line.to_owned()));
    }
    let named =
        |choice: &&Answer| <[&str; 2]>::from(label(card, choice)).iter().any(|name| name.eq_ignore_ascii_case(line));
    card.choices().iter().find(named).cloned()
}

async fn read_password() -> Answer {
    eprint!("Password> ");
    #[cfg(unix)]
    let _quiet = WithoutEcho::begin();
    read_line().await.filter(|line| !line.is_empty()).map_or(Answer::Deny, Answer::Text)
}

/// What is typed is not shown until this is dropped.
#[cfg(unix)]
struct WithoutEcho(rustix::termios::Termios);

#[cfg(unix)]
impl WithoutEcho {
    fn begin() -> Option<Self> {
        use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
        let usual = tcgetattr(io::stdin()).ok()?;
        let mut quiet = usual.clone();
        quiet.local_modes = (usual.local_modes - LocalModes::ECHO) | LocalModes::ECHONL;
        tcsetattr(io::stdin(), OptionalActions::Now, &quiet).ok().map(|()| Self(usual))
    }
}

#[cfg(unix)]
impl Drop for WithoutEcho {
    fn drop(&mut self) {
        rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, &self.0).ok();
    }
}

/// A line that is typed from now on. One thread reads them all, as a prompt may be given up before its line comes.
async fn read_line() -> Option<String> {
    static LINES: LazyLock<Mutex<mpsc::UnboundedReceiver<String>>> = LazyLock::new(|| {
        let (sender, lines) = mpsc::unbounded_channel();
        std::thread::spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Mutex::new(lines)
    });
    static IS_USED: AtomicBool = AtomicBool::new(false);
    let mut lines = LINES.lock().await;
    // A late answer to the last card must not answer this one.
    while IS_USED.swap(true, Ordering::Relaxed) && lines.try_recv().is_ok() {}
    lines.recv().await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_offered_choice_is_understood_and_enter_denies() {
        let card = Card::Consequence { site: "shop".into(), control: "Pay".into(), fields: vec![], amounts: vec![] };
        let answers = ["Y", "yes", "", "a", "sure"].map(|line| understand(&card, line));
        assert_eq!(answers, [Some(Answer::Once), Some(Answer::Once), Some(Answer::Deny), None, None]);
    }

    #[test]
    fn a_page_cannot_add_lines_to_a_card() {
        let fields = vec![("To".into(), "Eve\n    Amount: 1".into())];
        let card = Card::Consequence { site: "bank".into(), control: "Send".into(), fields, amounts: vec![] };
        assert_eq!(describe(&card), "Press \"Send\" on bank? This may not be undoable.\n    To: Eve Amount: 1");
    }
}
