// Firefox's settings for the tests. It must reach nothing but loopback.

// Whatever it still asks for goes to a proxy that refuses, and no name is looked up.
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", PROXY_PORT);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", PROXY_PORT);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.dns.native-is-localhost", true);
user_pref("network.dns.native_https_query", false);
user_pref("network.netlink.route.check.IPv4", "127.0.0.1");
user_pref("network.netlink.route.check.IPv6", "::1");
user_pref("network.trr.mode", 5);

// Telemetry, updates and other services.
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.update.enabled", false);
user_pref("browser.search.update", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.usage.uploadEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.getAddons.cache.enabled", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("security.OCSP.enabled", 0);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");

// One page, also on a machine with no network, and its console in the test's log.
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("devtools.console.stdout.content", true);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("network.manage-offline-status", false);

// Connections that a test makes fail must not slow the next.
user_pref("network.websocket.delay-failed-reconnects", false);
