# The scripted fixer gives the weak test something to assert.
set -e
sed -e '/"io"/d' -e 's|_ = run(.*|expect(t, "-split 0 600", "-split needs at least one person")|' split_test.go >split_test.new
mv split_test.new split_test.go
gofmt -w split_test.go
git commit -qam "test: assert that -split 0 is refused"
echo "BATCH_RESULT: OK"
