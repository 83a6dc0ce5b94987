//! The arena benchmark, on an app of one button.

#[path = "../../benches/arena/episode.rs"]
mod episode;
#[path = "../../benches/arena/table.rs"]
mod table;
#[path = "../../benches/arena/task.rs"]
mod task;

use std::fs;

use anyhow::Result;
use gannet_tests::{Answer, Gannet, Model, Provider, Site};
use serde_json::json;

const VERIFIER: &str = "import json, urllib.request
def verify(url):
    lit = json.load(urllib.request.urlopen(url + '/api/state'))['lit']
    return lit, 'It is lit.' if lit else 'It is dark.'";

#[tokio::test]
async fn the_verifier_has_the_last_word_and_requests_are_counted() -> Result<()> {
    let (arena, outside) = (tempfile::tempdir()?, Site::pages([("/font.css", "")])?);
    let app = arena.path().join("lamp");
    let page = format!(
        r#"<link rel="stylesheet" href="{}"><button onclick="save(true)">Light</button>
        <script>const save = lit => fetch('/api/state', {{method: 'PUT', body: JSON.stringify({{lit}})}}); save(false)</script>"#,
        outside.url("/font.css")
    );
    let listed = [("h1", "hard", "Light it."), ("e1", "easy", "Rest."), ("h2", "hard", "Only say so.")]
        .map(|(id, level, words)| json!({"id": id, "difficulty": level, "instruction": words, "verify": "lit.py"}));
    fs::create_dir(&app)?;
    fs::write(app.join("index.html"), page)?;
    fs::write(app.join("lit.py"), VERIFIER)?;
    fs::write(app.join("real-tasks.json"), json!(listed).to_string())?;
    assert_eq!(task::choose(arena.path(), &["lamp:e1".into()])?[0].instruction, "Rest.");
    assert!(task::choose(arena.path(), &["lamp:h3".into()]).is_err());

    let model = Model::scripted(|request| match request.step() {
        0 if request.text().contains("Light it.") => {
            Answer::call("click", json!({"ref": request.find_ref("button", "Light")}))
        }
        _ => Answer::done("It is lit."),
    })?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
    let mut episodes = Vec::new();
    for task in task::choose(arena.path(), &[])? {
        episodes.push(
            episode::play(&task, gannet.command(&[]), "chromium", &episode::Setting::new(&task, None)?, None).await?,
        );
    }

    let results: Vec<_> = episodes.iter().map(|it| (it.task.as_str(), it.passed, it.claimed, it.model_calls)).collect();
    assert_eq!(results, [("lamp:h1", true, true, 2), ("lamp:h2", false, true, 1)]);
    assert!(episodes[0].input_tokens > episodes[1].input_tokens && episodes[1].output_tokens > 0);
    assert!(table::row(&episodes[1]).contains("It is dark.\n    The model claimed success."));
    let (heading, medians) = (table::heading(), table::medians(&episodes));
    let columns: Vec<_> = heading.split_whitespace().zip(medians.split_whitespace()).collect();
    assert_eq!(columns[1..3], [("result", "1/2"), ("calls", "1.5")]);
    assert!(outside.visits().is_empty());
    Ok(())
}
