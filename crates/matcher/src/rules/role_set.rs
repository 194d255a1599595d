//! Roles by number.

use crate::MAX_ROLES;

/// One bit for each role.
pub(crate) type RoleSet = u16;
pub(crate) type RoleCounts = [u8; MAX_ROLES];

pub(crate) fn each_role(mut roles: RoleSet) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let role = (roles != 0).then(|| roles.trailing_zeros() as usize);
        roles &= roles.wrapping_sub(1);
        role
    })
}
