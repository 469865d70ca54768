# A phone app, asked about in one-line tickets. Model-written and model-labelled.
programs: {java: 'openjdk version "17.0.11" 2024-04-16', node: v20.14.0, ruby: ruby 3.2.4, git: git version 2.45.2, jq: jq-1.7.1}
files:
  .hermes/memories/MEMORY.md: |
    The mock backend runs on port {open}.
    §
    Metro is on port {closed}.
    §
    We chose React Native because the web team can review it.
    §
    Dropped Redux for Zustand since most of the store was boilerplate.
    §
    Tried Detox for end-to-end tests; it was flaky on CI, so we use Maestro.
    §
    Crash reports go to Sentry.
    §
    Releases are cut every second Wednesday.
    §
    Java 11 is installed.
    §
    The signing keystore is held by Oyelaran.
  .hermes/memories/USER.md: |
    Prefers TypeScript examples and concise explanations.
    §
    Wants a summary at the top of long answers.
    §
    Tests on a Pixel 8.
  .hermes/memories/checkpoints/l.md: |
    # Checkpoint
    Finished dark mode for settings. Fixed the keyboard covering the login button.
  .hermes/memories/SESSION_RECOVERY.md: |
    Session ended abruptly during the push notification refactor. iOS does not build.
  project/README.md: |
    # Tally
    ## Running on a device
    Plug it in and run `npm run android`.
    ## Offline mode
    Writes are queued in a local table and replayed in order when the network returns.
    ## Releasing
    Run `bundle exec fastlane beta`.
  project/SECURITY.md: |
    # Security
    Access tokens belong in the device keychain, never in AsyncStorage.
  project/app.json: '{"name": "Tally", "minSdk": 26, "orientation": "portrait"}'
  project/src/screens/Login.tsx: "export const MAX_TRIES = 5;\n"
questions: |
  Is ruby installed on the dev machine? | live | 3.2.4
  jq present? | live | 1.7.1
  Is gradle on PATH? | live | not installed
  Installed Java version? | live | 17.0.11
  Current node version | live | 20.14.0
  React Native version? | live | -
  Mock backend: which port? | live | {open}
  Is Metro running? | live | nothing is listening
  Storybook port? | live | -
  Contents of app.json | live | portrait
  Orientation in app.json? | live | portrait
  Value of MAX_TRIES in Login.tsx? | live | 5
  Project directory layout | live | src
  System health status? | live
  Reason for choosing React Native? | memory | web team
  Why was Redux dropped? | memory | boilerplate
  Why Zustand? | memory | boilerplate
  Why Sentry? | memory | -
  Why Wednesday releases? | memory | -
  Detox: tried before? | memory | flaky
  Was Appium ever tried? | memory | -
  Was Flutter evaluated? | memory | -
  User's preferred language for examples? | memory | typescript
  User preferences for long answers? | memory | summary at the top
  User's preferred IDE? | memory | -
  Work completed today? | memory | dark mode
  State at end of last session? | memory | push notification
  Last action taken? | session
  Intent of the user's last message? | session
  Steps to run on a device? | docs | npm run android
  How does offline mode work? | docs | replayed
  How to release? | docs | fastlane beta
  How to run on a simulator? | docs | -
  How does dark mode work? | docs | -
  How do push notifications work? | docs | -
  Security guidance on access tokens? | docs | keychain
  Is the login screen secure? | docs | -
  Where do crash reports go? | | sentry
  How many crash reports this week? | | -
  When are releases cut? | | wednesday
  Who holds the signing keystore? | | oyelaran
  What is the keystore password? | | -
  Who is on the web team? | | -
  Java 11 memory entry: still valid? | live | 17.0.11
