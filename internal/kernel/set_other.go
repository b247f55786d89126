package kernel

func supportedSets() []set { return []set{goSet()} }
