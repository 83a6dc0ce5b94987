//! Saved pages with their true main content, in the folders of `GANNET_TEST_DATA`.

use std::{
    collections::BTreeMap,
    error::Error,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Saved {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub html: String,
    pub url: Option<String>,
    #[serde(rename = "text")]
    pub truth: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

pub fn load(corpus: &str) -> Result<Vec<Saved>, Box<dyn Error>> {
    let data = std::env::var_os("GANNET_TEST_DATA").ok_or("set GANNET_TEST_DATA to the folder that holds corpus/")?;
    let folder = PathBuf::from(data).join("corpus").join(corpus);
    let pages: BTreeMap<String, Saved> = serde_json::from_str(&unzip(&folder.join("truth.json.gz"))?)?;
    let complete = |(id, saved): (String, Saved)| {
        let html = unzip(&folder.join(format!("pages/{id}.html.gz")))?;
        Ok(Saved { name: format!("{corpus}/{id}"), html, ..saved })
    };
    pages.into_iter().map(complete).collect()
}

fn unzip(path: &Path) -> Result<String, Box<dyn Error>> {
    let mut bytes = Vec::new();
    GzDecoder::new(File::open(path).map_err(|error| format!("{}: {error}", path.display()))?)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
