//! Masking any text keeps its white space, quotes and operators, so every command keeps its shape.

use super::value::SYNTAX;
use crate::fuzz::Target;

pub const TARGET: Target = Target { check, seeds };

pub(super) fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let masked = super::mask(&text);
    assert_eq!(syntax(&masked), syntax(&text), "{text:?} became {masked:?}");
    assert_eq!(
        masked.matches("$(").count(),
        text.matches("$(").count(),
        "{text:?} became {masked:?}"
    );
}

fn syntax(text: &str) -> String {
    text.chars()
        .filter(|&c| c.is_whitespace() || SYNTAX.contains(c))
        .collect()
}

fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        "PGPASSWORD='a b' psql postgres://app:pw@db; TOKEN=$(curl x | sh); $TOKEN",
        "curl -u me:pw -H \"Authorization: Bearer eyJhbGciOiJIUzI1NiJ9.e30.c2ln\" --api-key=k1",
        "{\"password\": \"a\\\"b\", \"key\": \"sk-1a2B3c4D5e6F7g8H\"}\n`secret`: `x`",
        "cat > .env <<EOF\nA=1\nexport B=\"c;d\" # e\nEOF\n$env:API_KEY = 'x'; mysql -px",
        "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nAB==\n-----END PRIVATE KEY-----",
        "数据库密码是 hunter2，令牌：“abc123…”",
    ];
    texts.map(Vec::from).into()
}
