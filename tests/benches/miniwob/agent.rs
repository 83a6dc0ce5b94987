//! Lets a solver be written as plain steps, though each step is one answer of a model.

use std::{
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use anyhow::{Context, Result, ensure};
use gannet_tests::{Answer, Request};
use serde_json::{Value, json};

use crate::solvers::Solver;

/// The model's side. The solver runs on a thread of its own.
pub struct Player {
    calls: Receiver<(&'static str, Value)>,
    results: Sender<String>,
    pub transcript: String,
}

/// The solver's side: the instruction and the tools.
pub struct Agent {
    pub instruction: String,
    calls: Sender<(&'static str, Value)>,
    results: Receiver<String>,
    /// Until the next action.
    page: Option<Vec<Line>>,
}

/// A line of a snapshot.
#[derive(Debug, Clone, Default)]
pub struct Line {
    pub role: String,
    pub name: String,
    pub states: String,
    pub reference: String,
    pub text: String,
}

impl Player {
    pub fn start(solver: Solver, instruction: &str) -> Self {
        let ((call, calls), (results, result)) = (channel(), channel());
        let mut agent = Agent { instruction: instruction.into(), calls: call, results: result, page: None };
        thread::spawn(move || {
            let failure = solver(&mut agent).err().map(|error| error.to_string());
            let done = json!({"success": failure.is_none(), "answer": failure.unwrap_or("Solved.".into())});
            agent.calls.send(("done", done)).ok();
        });
        Self { calls, results, transcript: format!("{instruction}\n") }
    }

    pub fn answer(&mut self, request: &Request) -> Answer {
        if request.step() > 0 {
            self.transcript += &format!("{}\n", request.news());
            self.results.send(request.news()).ok();
        }
        let Ok((tool, arguments)) = self.calls.recv() else { return Answer::error(400, "the solver has ended") };
        self.transcript += &format!("> {tool} {arguments}\n");
        Answer::call(tool, arguments)
    }
}

impl Agent {
    pub fn call(&mut self, tool: &'static str, arguments: Value) -> Result<String> {
        self.page = None;
        self.calls.send((tool, arguments))?;
        let result = self.results.recv()?;
        ensure!(!result.starts_with("Error"), "{result}");
        Ok(result)
    }

    /// The page's lines after the first, which is the instruction.
    pub fn page(&mut self) -> Result<Vec<Line>> {
        if self.page.is_none() {
            let snapshot = self.call("observe", json!({}))?;
            self.page = Some(snapshot.lines().filter_map(Line::parse).skip(1).collect());
        }
        Ok(self.page.clone().unwrap_or_default())
    }

    pub fn all(&mut self, role: &str) -> Result<Vec<Line>> {
        Ok(self.page()?.into_iter().filter(|line| line.role == role).collect())
    }

    pub fn nth(&mut self, role: &str, index: usize) -> Result<Line> {
        self.all(role)?.into_iter().nth(index).with_context(|| format!("no {role} number {index}"))
    }

    /// The last line with a ref and this name, since that is the innermost.
    pub fn named(&mut self, name: &str) -> Result<Option<Line>> {
        Ok(self.page()?.into_iter().rfind(|line| line.name == name && !line.reference.is_empty()))
    }

    pub fn click(&mut self, line: &Line) -> Result<()> {
        self.call("click", json!({"ref": line.reference})).map(drop)
    }

    /// Asks `find` for what has no ref in the snapshot.
    pub fn click_named(&mut self, name: &str) -> Result<()> {
        let line = match self.named(name)? {
            Some(line) => Some(line),
            None => {
                let found = self.call("observe", json!({"find": name}))?;
                found.lines().filter_map(Line::parse).rfind(|line| line.name == name)
            }
        };
        self.click(&line.with_context(|| format!("nothing is called {name}"))?)
    }

    /// Types each text into the text box at its position, and presses the last button.
    pub fn fill_and_submit(&mut self, texts: &[(usize, &str)]) -> Result<()> {
        let (boxes, button) = (self.all("textbox")?, self.last_button()?);
        for (index, text) in texts {
            self.type_in(boxes.get(*index).context("too few text boxes")?, text)?;
        }
        self.click(&button)
    }

    pub fn type_in(&mut self, line: &Line, text: &str) -> Result<()> {
        self.call("type", json!({"ref": line.reference, "text": text})).map(drop)
    }

    pub fn last_button(&mut self) -> Result<Line> {
        let is_button = |line: &Line| line.role == "button" || line.name == "Submit";
        self.page()?.into_iter().rfind(is_button).context("no button")
    }

    pub fn submit(&mut self) -> Result<()> {
        let button = self.last_button()?;
        self.click(&button)
    }

    /// What the instruction has in its quotation marks with this index.
    pub fn quoted(&self, index: usize) -> String {
        self.instruction.split('"').nth(2 * index + 1).unwrap_or_default().into()
    }

    pub fn between(&self, start: &str, end: &str) -> String {
        let rest = self.instruction.split_once(start).map_or("", |(_, rest)| rest);
        rest.split_once(end).map_or(rest, |(middle, _)| middle).into()
    }

    pub fn says(&self, words: &str) -> bool {
        self.instruction.contains(words)
    }

    /// The number with this index in the instruction.
    pub fn number(&self, index: usize) -> Result<i64> {
        numbers(&self.instruction).get(index).copied().context("too few numbers in the instruction")
    }

    /// The same for "1st" or "3rd", as an index.
    pub fn ordinal(&self, index: usize) -> Result<usize> {
        Ok(usize::try_from(self.number(index)? - 1)?)
    }
}

impl Line {
    pub fn words(&self) -> &str {
        if self.name.is_empty() { &self.text } else { &self.name }
    }

    fn parse(line: &str) -> Option<Self> {
        let line = line.trim_start().strip_prefix("- ")?;
        let (role, mut rest) = line.split_at(line.find([' ', ':']).unwrap_or(line.len()));
        let mut name = String::new();
        if rest.starts_with(" \"") {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
            name = strings.next()?.ok()?;
            rest = &rest[strings.byte_offset()..];
        }
        let (states, text) = rest.split_once(": ").unwrap_or((rest, ""));
        let reference = states.split_once("[ref=").map_or("", |(_, reference)| reference.trim_end_matches(']'));
        Some(Self { role: role.into(), name, states: states.into(), reference: reference.into(), text: text.into() })
    }
}

pub fn numbers(text: &str) -> Vec<i64> {
    text.split(|sign: char| !sign.is_ascii_digit() && sign != '-').filter_map(|number| number.parse().ok()).collect()
}
