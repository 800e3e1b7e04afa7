//! A hook's card in a chat.

use super::*;
use crate::chats::fake::{Fake, Platform};

#[test]
fn a_card_takes_a_yes_and_closes_when_its_hook_is_killed() {
    for platform in [Platform::Feishu, Platform::Telegram, Platform::Slack] {
        let fake = Fake::start(platform);
        let home = in_a_turn(fake.home(""));
        let hook = Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
        let card = fake.next_card();
        assert!(card.words().contains(DESTRUCTIVE), "{}", card.words());
        fake.deliver(&card.tap("Yes"));
        hook.lets_through();

        let mut hook = Hook::start(&home, "guard", "codex", shell(DESTRUCTIVE));
        let card = fake.next_card();
        hook.0.kill().unwrap();
        assert!(fake.expect(&card, "ithdrawn").buttons().is_empty());
    }
}
