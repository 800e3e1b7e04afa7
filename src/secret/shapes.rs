//! Secrets that need no name: well-known tokens, passwords in addresses, and private keys.

use std::ops::Range;

use super::value::{self, Quoting};

/// The prefix stays, so that a person can tell which kind of token it is.
const PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ \
    glpat- xoxb- xoxp- xoxa- xoxs- xapp- npm_ pypi- hf_ gsk_ xai- dckr_pat_ dop_v1_ shpat_ GOCSPX- \
    AIza AKIA LTAI AKID";
/// Whoever knows the rest of such an address can post to it.
const WEBHOOKS: [&str; 3] = [
    "hooks.slack.com/services/",
    "/bot/v2/hook/",
    "/api/webhooks/",
];

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    tokens(text, &mut found);
    addresses(text, &mut found);
    private_keys(text, &mut found);
    found
}

fn tokens(text: &str, found: &mut Vec<Range<usize>>) {
    let mut jwt_end = None;
    for (at, word) in super::words(text) {
        let end = at + word.len();
        let word = word.trim_start_matches('-');
        // A title may have cut a token short.
        let is_cut = text[end..].starts_with('…');
        let goes_on_jwt = jwt_end.is_some_and(|last| text.get(last..at) == Some("."));
        let is_jwt = goes_on_jwt || word.starts_with("eyJ") && (word.len() >= 16 || is_cut);
        jwt_end = is_jwt.then_some(end);
        let bot_id = text[..at].strip_suffix(':');
        let is_telegram = bot_id.is_some_and(|id| id.ends_with(|c: char| c.is_ascii_digit()))
            && word.starts_with("AA")
            && (word.len() >= 30 || is_cut);
        if is_jwt || is_telegram {
            found.push(at..end);
        } else if (word.len() >= 14 || is_cut)
            && let Some(rest) = PREFIXES
                .split(' ')
                .find_map(|prefix| word.strip_prefix(prefix))
            && !rest.is_empty()
            && (is_cut || is_token(rest))
        {
            found.push(end - rest.len()..end);
        }
    }
}

/// Unlike the rest of `npm_config_registry` or `sk-learn-v2-demo`.
fn is_token(rest: &str) -> bool {
    let is_unlike_word = |part: &str| {
        part.len() >= 16 || part.len() >= 8 && part.contains(|c: char| c.is_ascii_digit())
    };
    value::is_random(rest) || rest.split(['-', '_']).any(is_unlike_word)
}

fn addresses(text: &str, found: &mut Vec<Range<usize>>) {
    for (at, mark) in text.match_indices("://") {
        let start = at + mark.len();
        // On the web, `https://a:b@evil.test#@good.test` goes to the first host.
        let is_web = text[..at].trim_end_matches('s').ends_with("http");
        let is_end =
            |c: char| c.is_whitespace() || "\\'\"`".contains(c) || is_web && "/?#".contains(c);
        let address = text[start..].split(is_end).next().unwrap_or_default();
        let authority = address.split('/').next().unwrap_or_default();
        // What follows the colon is no port, so the slash is part of a password.
        let is_cut = !authority.contains(['@', '[', '$'])
            && authority
                .split_once(':')
                .is_some_and(|(_, port)| port.contains(char::is_alphabetic));
        let authority = if is_cut { address } else { authority };
        let Some((login, _)) = authority.rsplit_once('@').or(authority.split_once('…')) else {
            continue;
        };
        let secret = match login.split_once(':') {
            Some((user, _)) if value::is_random(user) => login,
            Some((_, password)) => password,
            None if value::is_random(login) => login,
            None => continue,
        };
        let end = start + login.len();
        password_at(text, end - secret.len()..end, found);
    }
    // Go's address of a MySQL server has no scheme.
    for (end, _) in text.match_indices("@tcp(") {
        let login = text[..end]
            .rsplit([' ', '\n', '"', '\'', '`', '=', '('])
            .next();
        if let Some((_, password)) = login.and_then(|login| login.split_once(':')) {
            password_at(text, end - password.len()..end, found);
        }
    }
    for path in WEBHOOKS {
        let mut start = 0;
        for part in text.split(path) {
            let key = value::unquoted(part);
            if start > 0 && value::is_made_up(key) && !value::is_stand_in(key) {
                found.push(start..start + key.len());
            }
            start += part.len() + path.len();
        }
    }
}

fn password_at(text: &str, place: Range<usize>, found: &mut Vec<Range<usize>>) {
    let password = &text[place.clone()];
    if !value::is_stand_in(password) {
        for piece in value::pieces(password, Quoting::Unsure) {
            found.push(place.start + piece.start..place.start + piece.end);
        }
    }
}

/// Only what reads as base64 is masked, as anything can stand between the two marks.
fn private_keys(text: &str, found: &mut Vec<Range<usize>>) {
    const BEGIN: &str = "-----BEGIN ";
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    for (at, _) in text.match_indices(BEGIN) {
        let Some((kind, rest)) = text[at + BEGIN.len()..].split_once("-----") else {
            continue;
        };
        if !kind.contains("PRIVATE KEY") {
            continue;
        }
        let offset = text.len() - rest.len();
        let body = rest.split("-----").next().unwrap_or_default();
        let is_closed = rest[body.len()..].starts_with("-----");
        let mut end = 0;
        while let Some(gap) = body[end..].find(is_base64) {
            let mut start = end + gap;
            end = body.len() - body[start..].trim_start_matches(is_base64).len();
            // An escaped line break, or the sign of a diff.
            if body[..start].ends_with('\\') || body[start..].starts_with('+') {
                start += 1;
            }
            let line = &body[start..end];
            let after = body[end..].trim_start_matches(|c: char| "\r\n\\+-\"', ".contains(c));
            let is_last = is_closed && matches!(after, "" | "n") || after.starts_with('…');
            let capitals = line.bytes().filter(u8::is_ascii_uppercase).count();
            if capitals * 6 > line.len() && (line.len() >= 24 || is_last) {
                found.push(offset + start..offset + end);
            }
        }
    }
}
