//! Which language the person reads: by their setting, their locale or their system.

use serde::{Deserialize, Serialize};

use crate::env::Env;
use crate::wording::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LanguageSetting {
    Auto,
    En,
    Zh,
}

impl LanguageSetting {
    pub fn explicit(self) -> Option<Language> {
        match self {
            Self::Auto => None,
            Self::En => Some(Language::English),
            Self::Zh => Some(Language::Chinese),
        }
    }

    pub fn resolve(self, env: &Env) -> Language {
        (self.explicit())
            .or_else(|| of_locale(env))
            .or_else(of_system)
            .unwrap_or(Language::English)
    }
}

/// As in gettext, the list in `LANGUAGE` beats the locale, unless that is the plain `C`.
fn of_locale(env: &Env) -> Option<Language> {
    let names = ["LC_ALL", "LC_MESSAGES", "LANG"];
    let locale = names.into_iter().find_map(|name| env.var(name));
    let list = (env.var("LANGUAGE")).filter(|_| !matches!(locale, Some("C" | "POSIX")));
    let spoken = list.or(locale)?.split(':').find_map(of_tag);
    Some(spoken.unwrap_or(Language::English))
}

#[cfg(any(windows, target_os = "macos"))]
fn of_system() -> Option<Language> {
    of_tag(&sys_locale::get_locale()?)
}

#[cfg(not(any(windows, target_os = "macos")))]
fn of_system() -> Option<Language> {
    None
}

/// Reads `zh_CN.UTF-8` and `zh-Hans-CN` alike.
fn of_tag(tag: &str) -> Option<Language> {
    let first = tag.split(['_', '-', '.', '@']).next()?;
    match first.to_ascii_lowercase().as_str() {
        "en" => Some(Language::English),
        "zh" => Some(Language::Chinese),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn env(variables: &str) -> Env {
        let pairs = variables.split(' ').filter_map(|it| it.split_once('='));
        Env::new(pairs, "work".into())
    }

    #[test]
    fn the_locale_variables_have_their_usual_precedence() {
        for chinese in [
            "LANG=zh_CN.UTF-8",
            "LANG=zh",
            "LANG=zh-Hans-CN",
            "LANG=zh_TW.Big5",
            "LANG=en_US LC_MESSAGES=zh_CN",
            "LC_MESSAGES=en_US LC_ALL=zh_CN",
            "LC_ALL= LANGUAGE= LANG=zh_CN",
            "LC_ALL=en_US LANGUAGE=zh_CN:en",
            "LANGUAGE=fr:zh",
        ] {
            let found = of_locale(&env(chinese));
            assert_eq!(found, Some(Language::Chinese), "{chinese}");
        }
        for english in [
            "LANG=C.UTF-8",
            "LANG=ja_JP.UTF-8",
            "LANG=zha_CN",
            "LANG=zh_CN LC_ALL=en_GB",
            "LANG=zh_CN LANGUAGE=en:zh",
            "LC_ALL=C LANGUAGE=zh_CN",
        ] {
            let found = of_locale(&env(english));
            assert_eq!(found, Some(Language::English), "{english}");
        }
        assert_eq!(of_locale(&env("LC_CTYPE=zh_CN")), None);
    }

    #[test]
    fn a_chosen_language_beats_the_locale() {
        let chinese = env("LANG=zh_CN");
        assert_eq!(LanguageSetting::Auto.resolve(&chinese), Language::Chinese);
        assert_eq!(LanguageSetting::En.resolve(&chinese), Language::English);
        let english = env("LANG=en_US");
        assert_eq!(LanguageSetting::Zh.resolve(&english), Language::Chinese);
    }
}
