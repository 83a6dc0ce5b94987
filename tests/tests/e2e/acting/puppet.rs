//! Plays the model in a real task, from a script of steps. It knows only what the product has told it.
//!
//! A step is `tool | target | text`, with what its result must contain after `=>`. A target is a name as
//! the snapshot writes it: `button "Save"`. `shows | text` and `hides | text` check the results so far.
//! A fourth part is JSON with more arguments: `click | "Map" | | {"x": 5, "y": 9}`.

use std::{
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use anyhow::{Context, Result, bail, ensure};
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, Request};
use serde_json::{Map, Value, json};

pub struct Puppet {
    calls: Sender<Answer>,
    requests: Receiver<Request>,
    /// The results since the last `visit`.
    heard: Vec<String>,
    image: Option<String>,
}

/// Runs one task that starts at `url`, with `script` as its model.
pub async fn run(kind: Kind, url: &str, script: impl FnOnce(&mut Puppet) -> Result<()> + Send + 'static) -> Result<()> {
    let ((calls, next_call), (tell, requests)) = (channel(), channel());
    let model = Model::scripted(move |request| {
        tell.send(request.clone()).ok();
        next_call.recv().unwrap_or_else(|_| Answer::done("Finished."))
    })?;
    let played = thread::spawn(move || {
        let heard = vec![requests.recv().context("the task did not start")?.news()];
        script(&mut Puppet { calls, requests, heard, image: None })
    });
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic).env("MAX_STEPS", "2000").env("MAX_COST_USD", "500");
    let port = url::Url::parse(url)?.port().context("no port")?;
    let listed = [format!("127.0.0.1:{port}"), format!("localhost:{port}")];
    let task = ["run", "Work the pages.", "--url", url, "--yes", "--local", &listed[0], "--local", &listed[1]];
    let ran = gannet.run_in(kind, &[], &task).await;
    drop(model);
    ran?.success()?;
    played.join().ok().context("the script panicked")?
}

impl Puppet {
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String> {
        self.calls.send(Answer::call(tool, arguments)).ok().context("the task has ended")?;
        let request = self.requests.recv().context("the task has ended")?;
        self.image = request.images().last().map(|image| (*image).to_owned());
        self.heard.push(request.news());
        Ok(request.news())
    }

    /// Goes to a page, whatever state the last one was left in.
    pub fn visit(&mut self, url: &str) -> Result<()> {
        self.heard.clear();
        if self.call("navigate", json!({ "url": url }))?.contains("dialog is open") {
            self.call("dialog", json!({ "accept": true }))?;
            self.call("navigate", json!({ "url": url }))?;
        }
        Ok(())
    }

    pub fn play(&mut self, steps: &str) -> Result<()> {
        for step in steps.lines().map(str::trim).filter(|step| !step.is_empty()) {
            self.step(step).with_context(|| format!("at `{step}`"))?;
        }
        Ok(())
    }

    pub fn last_result(&self) -> &str {
        self.heard.last().map_or("", String::as_str)
    }

    pub fn last_image(&self) -> Option<&str> {
        self.image.as_deref()
    }

    fn step(&mut self, step: &str) -> Result<()> {
        let (step, expected) = step.split_once(" => ").unwrap_or((step, ""));
        let mut parts = step.split('|').map(|part| part.trim().replace("\\n", "\n"));
        let [tool, target, text, more] = [(); 4].map(|()| parts.next().unwrap_or_default());
        if tool == "shows" || tool == "hides" {
            let heard = self.heard.join("\n");
            ensure!(heard.contains(&target) == (tool == "shows"), "the results were:\n{heard}");
            return Ok(());
        }
        let mut arguments = self.arguments(&tool, &target, &text)?;
        if !more.is_empty() {
            for (name, value) in serde_json::from_str::<Map<String, Value>>(&more)? {
                arguments[name] = value;
            }
        }
        let result = self.call(&tool, arguments)?;
        let words = expected.strip_prefix("Error: ");
        let is_right = result.starts_with("Error") == words.is_some() && result.contains(words.unwrap_or(expected));
        ensure!(is_right, "the result was:\n{result}");
        Ok(())
    }

    fn arguments(&mut self, tool: &str, target: &str, text: &str) -> Result<Value> {
        let mut arguments = match tool {
            "navigate" => return Ok(json!({ "url": target })),
            "wait" => return Ok(json!({ "text": target })),
            "dialog" if text.is_empty() => return Ok(json!({ "accept": target == "accept" })),
            "dialog" => return Ok(json!({ "accept": target == "accept", "text": text })),
            "click" | "hover" | "look" | "tab" => json!({}),
            "drag" if text.is_empty() => json!({}),
            "type" => json!({ "text": text }),
            "select" => json!({ "option": text }),
            "press" => json!({ "key": text }),
            "scroll" => json!({ "direction": text }),
            "drag" => json!({ "to": self.ref_of(text)? }),
            _ => bail!("there is no such step"),
        };
        if !target.is_empty() {
            arguments["ref"] = self.ref_of(target)?.into();
        }
        Ok(arguments)
    }

    /// It asks once for what it has not been shown, and never waits: that is the product's job.
    fn ref_of(&mut self, target: &str) -> Result<String> {
        let name = target.split('"').nth(1).context("a target has its name in quotes")?;
        let find = |heard: &[String]| {
            let lines = heard.iter().rev().flat_map(|result| result.lines()).filter(|line| line.contains("[ref="));
            let line = lines
                .clone()
                .find(|line| line.contains(target))
                .or_else(|| lines.clone().find(|line| target.starts_with('"') && line.contains(name)))?;
            Some(line.split_once("[ref=")?.1.split_once(']')?.0.to_owned())
        };
        if find(&self.heard).is_none() {
            self.call("observe", json!({ "find": name }))?;
        }
        find(&self.heard).with_context(|| format!("no ref in:\n{}", self.heard.join("\n")))
    }
}
