//! Teams as the searches hold them.

/// A player, by place in the roster, in a role. A request without roles has the one role 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Post {
    pub(crate) player: usize,
    pub(crate) role: usize,
}

/// Each team's posts. Whoever has none sits out.
pub(crate) type Teams = Vec<Vec<Post>>;

/// The roles whose bits are set.
pub(crate) fn roles_in(mut roles: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let role = (roles != 0).then(|| roles.trailing_zeros() as usize);
        roles &= roles.wrapping_sub(1);
        role
    })
}
