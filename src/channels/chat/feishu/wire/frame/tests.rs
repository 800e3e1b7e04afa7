use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use prost::Message;

use super::*;
use crate::channels::chat::feishu::wire::event;

fn part(id: &str, count: impl ToString, position: impl ToString, payload: &[u8]) -> Vec<u8> {
    let frame = Frame {
        method: DATA,
        log_id: u64::MAX,
        payload: Some(payload.to_vec()),
        ..Frame::default()
    };
    frame
        .with_header("type", "event")
        .with_header("message_id", id)
        .with_header("sum", count)
        .with_header("seq", position)
        .encode_to_vec()
}

fn payload(incoming: Option<Incoming>) -> Option<Vec<u8>> {
    match incoming? {
        Incoming::Event(payload, _) => Some(payload),
        Incoming::Pong(_) => None,
    }
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}

#[test]
fn a_ping_is_the_one_that_the_official_sdks_send() {
    let expected = b"\x08\x00\x10\x00\x18\x4d\x20\x00\x2a\x0c\x0a\x04type\x12\x04ping";
    assert_eq!(Frame::ping(77).encode_to_vec(), expected);
}

#[test]
fn an_acknowledgement_keeps_the_ids_and_headers() {
    let Some(Incoming::Event(_, frame)) = Reader::default().read(&part("m", 1, 0, b"{}")) else {
        panic!("no event");
    };
    let ack = frame.into_ack(Some(&json!({})), Duration::from_millis(7));
    assert_eq!(ack.log_id, u64::MAX);
    assert_eq!(ack.header("message_id"), Some("m"));
    assert_eq!(ack.header("biz_rt"), Some("7"));
    assert_eq!(ack.payload.unwrap(), br#"{"code":200,"data":"e30="}"#);
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn no_bytes_panic_the_reader(
        noise in vec(any::<u8>(), 0..64),
        damage in vec((any::<prop::sample::Index>(), any::<u8>()), 0..4),
    ) {
        let event = br#"{"header":{"event_type":"card.action.trigger"},"event":{"action":1}}"#;
        let mut damaged = part("m", 1, 0, event);
        for (at, byte) in damage {
            *at.get_mut(&mut damaged) = byte;
        }
        let mut reader = Reader::default();
        for bytes in [noise, damaged] {
            let parsed = payload(reader.read(&bytes)).and_then(|it| event::parse(&it));
            prop_assert_eq!(parsed, None);
        }
    }

    #[test]
    fn parts_join_in_any_order_among_other_payloads(
        pieces in vec(vec(any::<u8>(), 0..8), 2..9)
            .prop_flat_map(|it| Just(Vec::from_iter(it.into_iter().enumerate())).prop_shuffle()),
    ) {
        let (mut reader, mut joined) = (Reader::default(), Vec::new());
        for (position, piece) in &pieces {
            reader.read(&part("other", 99, position, b"x"));
            joined.extend(payload(reader.read(&part("m", pieces.len(), position, piece))));
        }
        let in_order: BTreeMap<_, _> = pieces.into_iter().collect();
        prop_assert_eq!(joined, [Vec::from_iter(in_order.into_values().flatten())]);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_parts_make_the_reader_hold_more_than_its_limits(
        parts in vec((
            0..40u8,
            prop_oneof![4 => 2..400i128, 1 => any::<i128>()],
            prop_oneof![4 => 0..4i128, 1 => any::<i128>()],
            prop_oneof![6 => 0..64usize, 1 => 0..MOST_BYTES],
        ), 0..120),
    ) {
        let mut reader = Reader::default();
        for (id, count, position, length) in parts {
            reader.read(&part(&id.to_string(), count, position, &vec![0; length]));
            prop_assert!(reader.held_bytes() <= MOST_BYTES);
            prop_assert!(reader.unfinished.len() <= MOST_UNFINISHED);
            prop_assert!(reader.unfinished.iter().all(|it| it.count <= MOST_PARTS));
        }
    }
}
