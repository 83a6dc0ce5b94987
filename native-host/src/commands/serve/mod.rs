//! `gannet serve`: an agent with a browser of its own, watched from a web page.

mod access;
mod routes;
mod screen;
mod stack;

use std::{net::IpAddr, path::PathBuf, sync::Arc};

use anyhow::{Result, anyhow};
use clap::Args;
use gannet_protocol::link::WEB_UI_PATH;
use serde_json::json;
use tokio::net::TcpListener;

use super::{
    Common, interrupted,
    session::{BrowserOptions, Overlay},
};
use crate::{
    browser::{Family, Launch},
    environment::Environment,
    extension,
};

#[derive(Args)]
pub struct Serve {
    /// The Web UI's port. 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// The port of bare noVNC
    #[arg(long, value_name = "PORT", default_value_t = 6080)]
    vnc_port: u16,
    /// The address to listen on. Requests must still be addressed to localhost
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// The browser profile, which holds logins and chats [default: the server's own]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    profile: Option<PathBuf>,
}

impl Serve {
    pub(super) async fn run(self, common: &Common) -> Result<()> {
        let overlay = Overlay::load(common, false)?;
        screen::check_installed()?;
        let (ui, vnc) = (self.listen(self.port, "--port").await?, self.listen(self.vnc_port, "--vnc-port").await?);
        let ports = [ui.local_addr()?.port(), vnc.local_addr()?.port()];
        let launch = self.launch(ports)?;
        let secret = access::Secret::load(&Environment::load()?)?;
        let link = format!("http://localhost:{}{WEB_UI_PATH}{}#secret={}", ports[0], routes::PAGE, secret.in_link());
        let vnc_link = format!("http://localhost:{}/#secret={}", ports[1], secret.in_link());

        let (stack, live) = stack::Stack::new(launch.clone(), overlay);
        let site =
            Arc::new(routes::Site { secret, live, extension: extension::folder(&launch.gannet, launch.family)? });
        tokio::spawn(axum::serve(ui, routes::web_ui(site.clone())).into_future());
        tokio::spawn(axum::serve(vnc, routes::bare_vnc(site)).into_future());

        let text = format!("Web UI: {link}\nnoVNC:  {vnc_link}");
        stack.run(|| common.print(&text, &json!({"web_ui": link, "vnc": vnc_link})), interrupted()).await
    }

    async fn listen(&self, port: u16, option: &str) -> Result<TcpListener> {
        let bound = TcpListener::bind((self.bind, port)).await;
        bound.map_err(|error| {
            anyhow!("port {port} of {} cannot be used ({error}). Choose another with {option}", self.bind)
        })
    }

    fn launch(&self, ports: [u16; 2]) -> Result<Launch> {
        let profile = self.profile.clone().unwrap_or_else(|| crate::data_folder().join("profiles").join("server"));
        let options = BrowserOptions { browser: Some(Family::Chromium), profile: Some(profile), ..Default::default() };
        let [width, height] = screen::SIZE;
        Ok(Launch {
            headless: false,
            keeps_logins: true,
            arguments: vec![
                access::browser_rule(ports),
                "--ozone-platform=x11".into(),
                "--password-store=basic".into(),
                "--window-position=0,0".into(),
                format!("--window-size={width},{height}"),
            ],
            variables: vec![("GANNET_BLOCKED_PORTS".into(), format!("{},{}", ports[0], ports[1]))],
            ..options.launch()?
        })
    }
}
