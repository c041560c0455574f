-- Stands in for skynet's service of this name.

require("skynet").start(require("hotwick.only_harbor"))
