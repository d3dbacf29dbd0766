<?xml version="1.0" encoding="UTF-8"?>
<rpc-reply xmlns="urn:ietf:params:xml:ns:netconf:base:1.0" message-id="101">
  <data>
    <interfaces-state xmlns="urn:ietf:params:xml:ns:yang:ietf-interfaces">
      <interface>
        <name>GigabitEthernet1</name>
        <type xmlns:ianaift="urn:ietf:params:xml:ns:yang:iana-if-type">ianaift:ethernetCsmacd</type>
        <description>R&amp;D uplink</description>
        <oper-status>up</oper-status>
        <statistics>
          <in-octets>785102536</in-octets>
          <in-errors>0</in-errors>
        </statistics>
      </interface>
      <interface>
        <name>GigabitEthernet2</name>
        <type xmlns:ianaift="urn:ietf:params:xml:ns:yang:iana-if-type">ianaift:ethernetCsmacd</type>
        <description></description>
        <oper-status>up</oper-status>
        <statistics>
          <in-octets>232711848</in-octets>
          <in-errors>4821</in-errors>
        </statistics>
      </interface>
      <interface>
        <name>GigabitEthernet3</name>
        <type xmlns:ianaift="urn:ietf:params:xml:ns:yang:iana-if-type">ianaift:ethernetCsmacd</type>
        <description></description>
        <oper-status>lower-layer-down</oper-status>
        <statistics>
          <in-octets>438248859</in-octets>
          <in-errors>0</in-errors>
        </statistics>
      </interface>
      <interface>
        <name>GigabitEthernet4</name>
        <type xmlns:ianaift="urn:ietf:params:xml:ns:yang:iana-if-type">ianaift:ethernetCsmacd</type>
        <description></description>
        <oper-status>up</oper-status>
        <statistics>
          <in-octets>300091911</in-octets>
          <in-errors>0</in-errors>
        </statistics>
      </interface>
    </interfaces-state>
  </data>
</rpc-reply>
