//! The browser's Prompt API. It knows no tools, so they are described, and the model writes its calls as text.

use serde_json::{Value, json};

use super::{Format, Json, Request, declaration};
use crate::{Failure, Stop, draft::Draft, history::Turn};

const CALLING: &str =
    r#"To use a tool, reply with nothing but {"name": "its name", "arguments": {…}}. Its result follows. The tools:"#;

pub struct PromptApi;

impl Format for PromptApi {
    fn path(&self, _: &str) -> String {
        "/prompt".into()
    }

    /// The last message is the prompt, and those before it are the session's `initialPrompts`.
    fn body(&self, &Request { history, .. }: &Request) -> Value {
        let tools: String = history.tools.iter().map(|tool| format!("\n{}", declaration(tool, "parameters"))).collect();
        let system =
            if tools.is_empty() { history.system.clone() } else { format!("{}\n{CALLING}{tools}", history.system) };
        let turns = history.turns.iter().map(|turn| match turn {
            Turn::User(turn) => {
                let results = turn.results.iter().map(|it| format!("Result of {}:\n{}\n", it.name, it.parts.text));
                json!({"role": "user", "content": results.collect::<String>() + &turn.said.text})
            }
            Turn::Model(turn) => {
                let calls = turn.calls.iter().map(|it| json!({"name": it.name, "arguments": it.arguments}).to_string());
                json!({"role": "assistant", "content": turn.text.clone() + &calls.collect::<String>()})
            }
        });
        let system = (!system.is_empty()).then(|| json!({"role": "system", "content": system}));
        system.into_iter().chain(turns).collect()
    }

    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        draft.say(event["text"].text());
        if event["done"] == true {
            (draft.stop, draft.closed) = (Some(Stop::Finished), true);
        }
        Ok(())
    }
}
