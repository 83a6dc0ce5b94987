//! Buttons and fields, each with its label.

use leptos::{ev::SubmitEvent, html, prelude::*};
use wasm_bindgen_futures::spawn_local;

use crate::{files, page};

/// One of the symbols in `icons/symbols.svg`.
pub fn icon(name: &str) -> AnyView {
    let href = format!("../icons/symbols.svg#{name}");
    view! { <svg class="icon" aria-hidden="true"><use href=href /></svg> }.into_any()
}

pub fn logo() -> AnyView {
    view! { <img class="logo" src="../icons/gannet.svg" alt="" /> }.into_any()
}

pub fn button(class: &'static str, label: String, press: impl Fn() + 'static) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| press()>{label}</button> }.into_any()
}

pub fn icon_button(symbol: &str, label: String, press: impl Fn() + 'static) -> AnyView {
    view! {
        <button type="button" class="plain" title=label.clone() aria-label=label on:click=move |_| press()>
            {icon(symbol)}
        </button>
    }
    .into_any()
}

/// A button that opens the browser's file chooser, and gives `chosen` each file. With no symbol, it shows its label.
pub fn file_button(symbol: &str, label: String, chosen: impl Fn(web_sys::File) + 'static) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    let take = move |_| {
        let Some(input) = input.get() else { return };
        files::listed(input.files()).into_iter().for_each(&chosen);
        input.set_value("");
    };
    let open = move || input.get().iter().for_each(|input| input.click());
    view! {
        {if symbol.is_empty() { button("secondary", label, open) } else { icon_button(symbol, label, open) }}
        <input type="file" multiple hidden node_ref=input on:change=take />
    }
    .into_any()
}

/// `content`, for as long as `condition` holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    content: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let holds = Memo::new(move |_| condition());
    (move || holds.get().then(|| untrack(&content))).into_any()
}

pub fn section(title: String, content: impl IntoView) -> AnyView {
    view! { <section class="group"><h2>{title}</h2>{content}</section> }.into_any()
}

pub fn hint(text: String) -> AnyView {
    view! { <p class="hint">{text}</p> }.into_any()
}

pub fn field(label: String, control: impl IntoView) -> AnyView {
    view! { <label class="field"><span>{label}</span>{control}</label> }.into_any()
}

pub fn input(name: &'static str, kind: &'static str, value: RwSignal<String>, placeholder: Signal<String>) -> AnyView {
    view! {
        <input name=name type=kind autocomplete="off" spellcheck="false" placeholder=placeholder bind:value=value />
    }
    .into_any()
}

pub fn checkbox(label: String, checked: bool, change: impl Fn(bool) + 'static) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=checked on:change=move |event| change(event_target_checked(&event)) />
            <span>{label}</span>
        </label>
    }
    .into_any()
}

pub fn select<T: Clone + PartialEq + 'static>(
    name: &'static str,
    options: Vec<(T, String)>,
    current: &T,
    change: impl Fn(T) + 'static,
) -> AnyView {
    let option = |(index, (value, label)): (usize, &(T, String))| {
        view! { <option value=index selected={value == current}>{label.clone()}</option> }
    };
    let drawn = options.iter().enumerate().map(option).collect_view();
    let choose = move |event| {
        if let Some((value, _)) = event_target_value(&event).parse().ok().and_then(|index: usize| options.get(index)) {
            change(value.clone());
        }
    };
    view! { <select name=name on:change=choose>{drawn}</select> }.into_any()
}

pub fn radios<T: Copy + PartialEq + Send + Sync + 'static>(
    class: &'static str,
    legend: String,
    options: Vec<(T, String)>,
    current: Signal<T>,
    change: impl Fn(T) + Copy + 'static,
) -> AnyView {
    let name = page::unique_name();
    let radio = |(value, label): (T, String)| {
        let checked = move || current.get() == value;
        view! {
            <label class="check">
                <input type="radio" name=name.clone() prop:checked=checked on:change=move |_| change(value) />
                <span>{label}</span>
            </label>
        }
    };
    let radios = options.into_iter().map(radio).collect_view();
    view! { <fieldset class=class><legend>{legend}</legend>{radios}</fieldset> }.into_any()
}

/// Asks before something is lost for good. The focus goes to the safe answer.
pub fn confirm_removal(question: String, remove: impl Fn() + 'static, keep: impl Fn() + 'static) -> AnyView {
    page::focus_first(".drawer .keep");
    view! {
        <div class="drawer actions">
            <p role="alert">{question}</p>
            {button("primary danger", t!("delete"), remove)}
            {button("secondary keep", t!("cancel"), keep)}
        </div>
    }
    .into_any()
}

/// A handler for a form, which must not navigate.
pub fn submitted(act: impl Fn() + 'static) -> impl Fn(SubmitEvent) + 'static {
    move |event| {
        event.prevent_default();
        act();
    }
}

/// A request that a form makes, and what came of it.
#[derive(Clone, Copy, Default)]
pub struct Attempt {
    busy: RwSignal<bool>,
    outcome: RwSignal<Option<Result<String, String>>>,
}

impl Attempt {
    /// `work` gives the words to show, for success as for failure.
    pub fn run(self, work: impl Future<Output = Result<String, String>> + 'static) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.outcome.set(None);
        spawn_local(async move {
            let outcome = work.await;
            // The user may have left the form by now.
            self.busy.try_set(false);
            self.outcome.try_set(Some(outcome));
        });
    }

    pub fn submit_button(self, label: String) -> AnyView {
        view! { <button class="primary" aria-busy=move || self.busy.get().to_string()>{label}</button> }.into_any()
    }

    pub fn feedback(self) -> AnyView {
        let words = move || match self.outcome.get()? {
            Ok(words) if words.is_empty() => None,
            Ok(words) => Some(view! { <p class="note good">{words}</p> }),
            Err(words) => Some(view! { <p class="note bad">{words}</p> }),
        };
        view! { <div class="feedback" role="status">{words}</div> }.into_any()
    }
}
