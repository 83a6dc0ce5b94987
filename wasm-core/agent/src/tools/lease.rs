//! Two tasks never drive one tab: the first to use it holds it until it ends.

use std::{
    cell::RefCell,
    collections::HashMap,
    rc::{Rc, Weak},
};

use gannet_protocol::tab::{TabError, TabId};

/// Who holds which tab. A holder that has been dropped holds nothing.
#[derive(Default, Clone)]
pub struct Leases(Rc<RefCell<HashMap<TabId, Weak<()>>>>);

/// One task's hold on its tabs.
pub struct Lease {
    all: Leases,
    holder: RefCell<Rc<()>>,
}

impl Leases {
    pub fn new_lease(&self) -> Lease {
        self.0.borrow_mut().retain(|_, holder| holder.strong_count() > 0);
        Lease { all: self.clone(), holder: RefCell::default() }
    }
}

impl Lease {
    pub fn claim(&self, tab: TabId) -> Result<(), TabError> {
        if self.is_anothers(tab) {
            return Err(TabError::Busy);
        }
        self.all.0.borrow_mut().insert(tab, Rc::downgrade(&self.holder.borrow()));
        Ok(())
    }

    pub fn is_anothers(&self, tab: TabId) -> bool {
        let holder = self.all.0.borrow().get(&tab).and_then(Weak::upgrade);
        holder.is_some_and(|holder| !Rc::ptr_eq(&holder, &self.holder.borrow()))
    }

    pub fn holds_any(&self) -> bool {
        Rc::weak_count(&self.holder.borrow()) > 0
    }

    pub fn give_up(&self) {
        self.holder.take();
    }
}
