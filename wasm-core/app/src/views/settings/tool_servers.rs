//! Settings → Assistant → Other tools: the user's MCP servers.

use gannet_llm::Secret;
use gannet_protocol::{
    address,
    link::{Command, Response},
    problem::Problem,
    settings::ToolServer,
};
use leptos::prelude::*;

use crate::{
    state::App,
    views::controls::{Attempt, field, hint, icon_button, input, section, submitted},
    wording,
};

/// Each is paid for at every step, and providers take no more than 128 in all.
const MOST_TOOLS: usize = 100;

pub fn tool_servers(app: App) -> AnyView {
    let servers = Memo::new(move |_| app.settings.get().unwrap_or_default().tool_servers);
    let attempt = Attempt::default();
    let line = move |server: ToolServer| {
        let tools: Vec<_> = server.tools.iter().map(|tool| tool.spec.name.as_str()).collect();
        let (name, tools, server) = (server.name.clone(), tools.join(", "), StoredValue::new(server));
        let remove = move || {
            let name = server.get_value().name;
            app.change_settings(move |settings| settings.tool_servers.retain(|it| it.name != name));
        };
        view! {
            <li>
                <span><strong>{name.clone()}</strong><small>{tools}</small></span>
                {icon_button("retry", t!("tools_refresh", name), move || attempt.run(test_and_save(app, server.get_value())))}
                {icon_button("trash", t!("remove_named", name), remove)}
            </li>
        }
    };
    let [name, address, key] = [(); 3].map(|()| RwSignal::new(String::new()));
    let add = move || {
        if address.get().trim().contains(' ') {
            return attempt.run(async { Err(t!("tools_no_command")) });
        }
        let url = address::typed(address.get().trim()).map(String::from).unwrap_or_default();
        let own =
            Some(name.get().trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or_else(|| wording::site(&url));
        let server = ToolServer { name: own, url, key: Secret::new(key.get()), tools: Vec::new() };
        let clear = move |_: &String| [name, address, key].into_iter().for_each(|it| _ = it.try_set(String::new()));
        attempt.run(async move { test_and_save(app, server).await.inspect(clear) });
    };
    let content = view! {
        {hint(t!("tools_hint"))}
        <ul class="lines">{move || servers.get().into_iter().map(line).collect_view()}</ul>
        <form class="stack" on:submit=submitted(add)>
            {field(t!("address"), input("tools-address", "text", address, "https://example.com/mcp".into()))}
            <div class="inline">
                {field(t!("tools_name"), input("tools-name", "text", name, t!("optional").into()))}
                {field(t!("api_key"), input("tools-key", "password", key, t!("optional").into()))}
            </div>
            {attempt.submit_button(t!("tools_add"))}
            {attempt.feedback()}
        </form>
    };
    section(t!("tools"), content)
}

async fn test_and_save(app: App, mut server: ToolServer) -> Result<String, String> {
    let worded = |problem: Problem| wording::problem(&problem);
    let others: Vec<_> =
        app.setting(|settings| settings.tool_servers.iter().filter(|it| it.url != server.url).cloned().collect());
    if others.iter().any(|other| other.name == server.name) {
        return Err(t!("tools_name_taken", server.name));
    }
    if let Response::Tools(tools) = app.link.call(Command::TestTools(server.clone())).await.map_err(worded)? {
        server.tools = tools;
    }
    let count = server.tools.len();
    if count + others.iter().map(|other| other.tools.len()).sum::<usize>() > MOST_TOOLS {
        return Err(t!("tools_too_many", count, MOST_TOOLS));
    }
    app.edit_settings(|settings| settings.tool_servers = [others, vec![server]].concat()).await.map_err(worded)?;
    Ok(t!("tools_found", count))
}
