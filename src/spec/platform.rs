//! Platform names, as netmiko, scrapli, ntc-templates, NAPALM and Ansible spell them.

/// Each platform's folder, then the words that name it anywhere in a spelling.
const SYSTEMS: &str = "\
cisco_ios ios iosxe xe
cisco_nxos nxos nx nexus
cisco_xr iosxr xr
cisco_asa asa ftd
arista_eos eos arista
juniper_junos junos
aruba_aoscx aoscx cx
mikrotik_routeros routeros ros mikrotik
huawei_vrp vrp vrpv8 ce cloudengine
alcatel_sros sros sr
fortinet fortios fortigate fortinet
paloalto_panos panos pan paloalto
hp_comware comware h3c
ruckus_fastiron fastiron icx
oneaccess_oneos oneos
frr frr frrouting
linux linux";

/// Vendors of several systems, whose name alone means the best known.
const VENDORS: [(&str, &str); 3] = [("cisco", "cisco_ios"), ("juniper", "juniper_junos"), ("huawei", "huawei_vrp")];
const TRANSPORTS: [&str; 4] = ["ssh", "telnet", "serial", "netconf"];

/// The one name of a platform. An unknown one keeps its own, for users' specs.
pub fn canonical(spelling: &str) -> String {
    let spelling = spelling.to_ascii_lowercase();
    let words = spelling.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty() && !TRANSPORTS.contains(word)).collect();
    // The last word is the most exact: `ios-xr` is not `ios`.
    let system = words
        .iter()
        .rev()
        .find_map(|word| SYSTEMS.lines().find(|names| names.split(' ').any(|name| name == *word))?.split(' ').next());
    let vendor = || VENDORS.iter().find(|(vendor, _)| words == [*vendor]).map(|(_, system)| *system);
    system.or_else(vendor).map_or_else(|| words.join("_"), str::to_owned)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_gives_one_name() {
        for (name, spellings) in [
            ("cisco_ios", "cisco_ios cisco_xe cisco_iosxe ios cisco.ios.ios cisco_ios_telnet IOS-XE cisco"),
            ("cisco_nxos", "cisco_nxos nxos nxos_ssh cisco.nxos.nxos NX-OS"),
            ("cisco_xr", "cisco_xr cisco_iosxr iosxr iosxr_netconf cisco.iosxr.iosxr IOS-XR"),
            ("arista_eos", "arista_eos eos arista.eos.eos"),
            ("juniper_junos", "juniper juniper_junos junos junipernetworks.junos.junos"),
            ("aruba_aoscx", "aruba_aoscx arubanetworks.aoscx.aoscx"),
            ("mikrotik_routeros", "mikrotik_routeros community.routeros.routeros ros"),
            ("huawei_vrp", "huawei huawei_vrp huawei_vrpv8 community.network.ce"),
            ("alcatel_sros", "alcatel_sros nokia_sros sros nokia.sros.classic"),
            ("fortinet", "fortinet fortinet_fortios fortinet.fortios.fortios"),
            ("paloalto_panos", "paloalto_panos panos PAN-OS"),
            ("juniper_screenos", "juniper_screenos Juniper-ScreenOS juniper_screenos_telnet"),
        ] {
            spellings.split(' ').for_each(|spelling| assert_eq!(super::canonical(spelling), name, "{spelling}"));
        }
    }
}
