//! The results, as they are printed.

use super::episode::Episode;

pub fn heading() -> String {
    line("task", "result", ["calls", "input", "output", "seconds"].map(String::from))
}

pub fn row(episode: &Episode) -> String {
    let row = line(&episode.task, if episode.passed { "pass" } else { "FAIL" }, figures(episode).map(rounded));
    match &episode.error {
        _ if episode.passed => row,
        Some(error) => format!("{row}\n    {}\n    The run: {error}", episode.why),
        None => format!("{row}\n    {}\n    The model claimed success.", episode.why),
    }
}

/// Over all episodes, the failed ones too.
pub fn medians(episodes: &[Episode]) -> String {
    let passed = episodes.iter().filter(|episode| episode.passed).count();
    let column = |index: usize| median(episodes.iter().map(|episode| figures(episode)[index]).collect());
    line("median", &format!("{passed}/{}", episodes.len()), [0, 1, 2, 3].map(column).map(rounded))
}

fn figures(episode: &Episode) -> [f64; 4] {
    [episode.model_calls as f64, episode.input_tokens as f64, episode.output_tokens as f64, episode.seconds]
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let middle = [values.len().saturating_sub(1) / 2, values.len() / 2];
    middle.iter().filter_map(|&index| values.get(index)).sum::<f64>() / 2.0
}

fn rounded(value: f64) -> String {
    ((value * 10.0).round() / 10.0).to_string()
}

fn line(task: &str, result: &str, [calls, input, output, seconds]: [String; 4]) -> String {
    format!("{task:<34}{result:>8}{calls:>7}{input:>10}{output:>8}{seconds:>9}")
}
