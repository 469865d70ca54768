name: cortexd
version: "0.2.0"
description: Scanned project context, checked memory and routed reasoning effort, from the cortexd daemon
