/**
 * Where the usual programs keep the user's credentials, relative to the user's home directory. Each is a literal path,
 * because for a glob a sandbox would search that whole directory before every command.
 */
export const CREDENTIAL_FILES: ReadonlySet<string> = new Set([
  // GPG, and the stores of passwords
  ".gnupg/private-keys-v1.d",
  ".gnupg/secring.gpg",
  ".password-store",
  ".local/share/keyrings",
  ".vault-token",
  ".pgpass",
  ".my.cnf",
  ".config/op",
  ".config/sops/age",
  // Kevin's machine-wide search
  ".config/kevin/.env",
  // Clouds
  ".aws/credentials",
  ".aws/sso/cache",
  ".aws/cli/cache",
  ".azure",
  ".s3cfg",
  ".boto",
  ".oci",
  ".config/gcloud",
  ".config/doctl",
  ".config/rclone",
  ".terraform.d/credentials.tfrc.json",
  // Git
  ".netrc",
  ".git-credentials",
  ".config/git/credentials",
  ".config/gh/hosts.yml",
  ".config/glab-cli",
  ".config/hub",
  ".config/github-copilot",
  // Packages
  ".npmrc",
  ".pypirc",
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".cache/huggingface/token",
  ".gem/credentials",
  ".config/composer/auth.json",
  // Containers
  ".docker/config.json",
  ".config/containers/auth.json",
  ".kube/config",
  // Browsers
  ".mozilla",
  ".config/mozilla",
  ".config/google-chrome",
  ".config/chromium",
  ".config/microsoft-edge",
  ".config/BraveSoftware",
  "snap/firefox",
  "Library/Application Support/Firefox",
  "Library/Application Support/Google/Chrome",
  "Library/Application Support/Chromium",
  "Library/Application Support/Microsoft Edge",
  "Library/Application Support/BraveSoftware",
  "Library/Application Support/Arc",
  "Library/Containers/com.apple.Safari",
  "Library/Cookies",
]);

/** How the names of the files in `~/.ssh` that hold no private key end. A private key may have any other name. */
export const PUBLIC_SSH_FILES: readonly string[] = [".pub", "known_hosts", "config", "authorized_keys", ".d"];
