//! Reaching a thread after its call has returned, and hearing what happens in it.

use jiff::Timestamp;

use crate::env::Env;

/// The start of the key of each message of ours, by which a host's record tells it from a prompt.
pub const KEY_PREFIX: &str = "justaskme-";

/// Each function takes the thread's id. All but `follow` may block.
#[derive(Debug)]
pub struct Postbox {
    /// Whether the model takes a message for the person's own. If not, one only wakes it.
    pub speaks_as_user: bool,
    /// True if the host says that it has the message, and false if it does not say. After an error
    /// it surely has not.
    pub send: fn(&str, &Message, &Env) -> anyhow::Result<bool>,
    /// True if the message with this key is still waiting.
    pub holds: AboutMessage,
    /// True if the message with this key was still waiting, and now will never arrive.
    pub take_back: AboutMessage,
    pub follow: fn(&str, &Env) -> Follower,
}

pub type AboutMessage = fn(&str, &str, &Env) -> anyhow::Result<bool>;

pub struct Message {
    pub key: String,
    pub text: String,
}

/// Each call gives what has happened since the last. The first covers the last moments too.
pub type Follower = Box<dyn FnMut() -> ThreadNews + Send>;

#[derive(Default)]
pub struct ThreadNews {
    /// When the person last wrote in the thread.
    pub prompted_at: Option<Timestamp>,
    /// The keys of our messages that the model has been given.
    pub arrived: Vec<String>,
    /// A turn has begun whose message is not on record yet. A compaction may come in between.
    pub is_starting_turn: bool,
    /// The host has left the thread for another.
    pub has_ended: bool,
}
