module tab

go 1.21
