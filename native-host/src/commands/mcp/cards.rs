//! Puts a card to the user through the MCP client, past the client's model.

use gannet_protocol::journal::{Answer, Card};
use serde_json::{Value, json};

use super::Context;
use crate::terminal;

/// `None` if this client cannot ask its user.
pub async fn ask(card: &Card, context: &Context) -> Option<Answer> {
    let fields = match card {
        // The protocol forbids asking for a password in a form.
        Card::Password { .. } => return None,
        Card::Question { .. } => json!({"answer": {"type": "string", "title": "Answer"}}),
        _ => json!({}),
    };
    Some(understand(card, &elicit(&terminal::describe(card), fields, context).await?))
}

pub async fn confirm(question: &str, context: &Context) -> Option<bool> {
    Some(elicit(question, json!({}), context).await?["action"] == "accept")
}

async fn elicit(message: &str, fields: Value, context: &Context) -> Option<Value> {
    context.client_capabilities()?.elicitation?;
    let request = json!({
        "method": "elicitation/create",
        "params": {"mode": "form", "message": message, "requestedSchema": {"type": "object", "properties": fields}},
    });
    let asking = context.peer.send_request(serde_json::from_value(request).ok()?);
    let Some(reply) = context.ct.run_until_cancelled(asking).await else { return Some(Value::Null) };
    serde_json::to_value(reply.ok()?).ok()
}

fn understand(card: &Card, reply: &Value) -> Answer {
    match card {
        _ if reply["action"] != "accept" => Answer::Deny,
        Card::Question { .. } => {
            reply["content"]["answer"].as_str().map_or(Answer::Deny, |text| Answer::Text(text.into()))
        }
        // A session with an MCP client is one long run, and its sites would be asked about at every step.
        Card::Site { .. } | Card::Transfer { .. } => Answer::ThisChat,
        _ => Answer::Once,
    }
}
