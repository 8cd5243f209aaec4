//! Sentences for people, from the Fluent files in `assets/messages/`.

use crate::host::language::Lang;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use std::sync::{LazyLock, OnceLock};

type Bundle = FluentBundle<FluentResource>;

static CHOSEN: OnceLock<Lang> = OnceLock::new();
static ENGLISH: LazyLock<Bundle> = LazyLock::new(|| bundle(Lang::En));
static JAPANESE: LazyLock<Bundle> = LazyLock::new(|| bundle(Lang::Ja));
static KOREAN: LazyLock<Bundle> = LazyLock::new(|| bundle(Lang::Ko));

/// A message in the reader's language: `t!("tests-fail", count = 2)`. Transcript text in an argument must be safe.
/// `t!(in lang, "tests-fail")` gives it in another.
macro_rules! t {
    (in $lang:expr, $id:expr $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_mut)]
        let mut arguments = fluent_bundle::FluentArgs::new();
        $(arguments.set(stringify!($name), $value);)*
        $crate::ui::messages::text($lang, $id, &arguments)
    }};
    ($($message:tt)*) => {
        $crate::ui::messages::t!(in $crate::ui::messages::lang(), $($message)*)
    };
}
pub(crate) use t;

/// Sets the reader's language. The first choice stands, so the command line outranks the config file.
pub fn choose(lang: Option<Lang>) {
    if let Some(lang) = lang {
        CHOSEN.get_or_init(|| lang);
    }
}

/// Loads the English messages, in which JSON and the agent are written to whatever the reader's language.
pub fn prepare() {
    LazyLock::force(&ENGLISH);
}

pub fn lang() -> Lang {
    CHOSEN.get().copied().unwrap_or_default()
}

/// `id` names a message, or one of its attributes as in `claim-stale.silent`.
pub fn text(lang: Lang, id: &str, arguments: &FluentArgs) -> String {
    find(lang, id, arguments).or_else(|| find(Lang::En, id, arguments)).unwrap_or_else(|| {
        debug_assert!(false, "assets/messages/en has no message {id}");
        id.to_owned()
    })
}

fn find(lang: Lang, id: &str, arguments: &FluentArgs) -> Option<String> {
    let bundle: &Bundle = match lang {
        Lang::En => &ENGLISH,
        Lang::Ja => &JAPANESE,
        Lang::Ko => &KOREAN,
    };
    let pattern = match id.split_once('.') {
        Some((message, attribute)) => bundle.get_message(message)?.get_attribute(attribute)?.value(),
        None => bundle.get_message(id)?.value()?,
    };
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(arguments), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    Some(text)
}

fn source(lang: Lang) -> &'static str {
    match lang {
        Lang::En => include_str!(concat!(env!("OUT_DIR"), "/en.ftl")),
        Lang::Ja => include_str!(concat!(env!("OUT_DIR"), "/ja.ftl")),
        Lang::Ko => include_str!(concat!(env!("OUT_DIR"), "/ko.ftl")),
    }
}

fn bundle(lang: Lang) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![lang.code().parse().expect("a language code")]);
    // Terminals draw the isolation marks, or count them as columns.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(source(lang).to_owned()).map_err(|(_, errors)| errors);
    bundle.add_resource(resource.expect("valid Fluent")).expect("each message is defined once");
    bundle
}
