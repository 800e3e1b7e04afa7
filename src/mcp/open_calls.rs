//! Calls that have returned while their question is open, until the client comes back for them.

use std::sync::{Arc, Mutex};

use crate::process::lock;

pub struct OpenCalls<T> {
    slots: Arc<Mutex<Vec<Parked<T>>>>,
}

struct Parked<T> {
    item: T,
    /// Tells this stay from a later one of the same item.
    stay: Arc<()>,
}

impl<T: Send + 'static> OpenCalls<T> {
    pub fn new() -> Self {
        let slots = Arc::default();
        Self { slots }
    }

    /// Keeps `item` until it is taken. If `expiry` comes first, `on_expiry` gets it.
    pub fn park(
        &self,
        item: T,
        expiry: impl Future<Output = ()> + Send + 'static,
        on_expiry: impl FnOnce(T) + Send + 'static,
    ) {
        let (slots, stay) = (self.slots.clone(), Arc::new(()));
        let slot = Parked {
            item,
            stay: stay.clone(),
        };
        lock(&slots).push(slot);
        tokio::spawn(async move {
            expiry.await;
            if let Some(item) = take(&slots, |slot| Arc::ptr_eq(&slot.stay, &stay)) {
                on_expiry(item);
            }
        });
    }

    /// Each item is handed out once.
    pub fn take(&self, wanted: impl Fn(&T) -> bool) -> Option<T> {
        take(&self.slots, |slot| wanted(&slot.item))
    }
}

fn take<T>(slots: &Mutex<Vec<Parked<T>>>, wanted: impl Fn(&Parked<T>) -> bool) -> Option<T> {
    let mut slots = lock(slots);
    let at = slots.iter().position(wanted)?;
    Some(slots.remove(at).item)
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn only_the_latest_stay_can_expire() {
        let open_calls = OpenCalls::new();
        let (expired, mut expiries) = tokio::sync::mpsc::unbounded_channel();
        let park = |stay: &'static str| {
            let (expire, expiry) = oneshot::channel::<()>();
            let expired = expired.clone();
            let on_expiry = move |item| expired.send((item, stay)).unwrap();
            open_calls.park(7, async { drop(expiry.await) }, on_expiry);
            expire
        };
        let first = park("first");
        assert_eq!(open_calls.take(|item| *item == 7), Some(7));
        assert_eq!(open_calls.take(|item| *item == 7), None);

        let second = park("second");
        drop(first);
        tokio::task::yield_now().await;
        drop(second);
        assert_eq!(expiries.recv().await, Some((7, "second")));
        assert_eq!(open_calls.take(|_| true), None);
    }
}
