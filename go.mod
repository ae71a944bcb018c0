module github.com/rlcard/rlcard

go 1.26
